"""One spelling for each heading's URI, and the vocabulary that a URI belongs to."""

import re

LC_AUTHORITIES = "http://id.loc.gov/authorities/"
LOCAL = "local"

# The letters that open a control number say which of LC's files holds the record.
_LC_FILES = {"sh": "subjects", "sj": "childrensSubjects", "gf": "genreForms"} | dict.fromkeys(
    ["n", "nb", "no", "nr", "ns"], "names"
)
_LC_ID = re.compile(
    r"(?:(?:https?://)?id\.loc\.gov/authorities/(?:\w+/)?|info:lc/authorities/(?:\w+/)?|\(DLC\) *)?"
    rf"({'|'.join(_LC_FILES)}) *(\d{{8,10}}(?:-781)?)(?:[.#][\w.]+|/)?",
    re.IGNORECASE,
)
_FAST_ID = re.compile(r"(?:\(OCoLC\) *)?fst0*(\d{1,9})")
_SOURCE_CODE = re.compile(r"(?!(?:local|urn|info|tag|ark|localhost)$)[a-z][a-z0-9/-]{1,24}")
_URI = re.compile(r"(?:[a-z][a-z0-9+.-]*://|urn:|info:|tag:|ark:)[^\s<>]+", re.IGNORECASE)

# Keyed by MARC's source codes, which an export gives in $2.
_VOCABULARIES = {
    "lcsh": ("LCSH", "id.loc.gov/authorities/subjects/"),
    "naf": ("LC names", "id.loc.gov/authorities/names/"),
    "lcshac": ("LC children's headings", "id.loc.gov/authorities/childrensSubjects/"),
    "lcgft": ("LC genre and form terms", "id.loc.gov/authorities/genreForms/"),
    "fast": ("FAST", "id.worldcat.org/fast/"),
    "mesh": ("MeSH", "id.nlm.nih.gov/mesh/"),
    "nal": ("NAL Thesaurus", "lod.nal.usda.gov/nalt/"),
    "homoit": ("Homosaurus", "homosaurus.org/"),
    "aat": ("AAT", "vocab.getty.edu/aat/"),
    "gnd": ("GND", "d-nb.info/gnd/"),
    "stw": ("STW", "zbw.eu/stw/"),
    "yso": ("YSO", "www.yso.fi/onto/yso/"),
}
# The thesauri that a subject field's second indicator names. Any other goes in $2.
THESAURI = {"0": "lcsh", "1": "lcshac", "2": "mesh", "3": "nal", "5": "cash", "6": "rvm"}


def canonical_uri(text: str) -> str | None:
    """The URI that a URI or an LC control number stands for; None for any other text."""
    text = text.strip().removeprefix("<").removesuffix(">")
    if match := _LC_ID.fullmatch(text):
        prefix = match[1].lower()
        return f"{LC_AUTHORITIES}{_LC_FILES[prefix]}/{prefix}{match[2]}"
    if match := _FAST_ID.fullmatch(text):
        return f"http://id.worldcat.org/fast/{match[1]}"
    return text if _URI.fullmatch(text) else None


def is_lc_uri(uri: str | None) -> bool:
    return bool(uri and uri.startswith(LC_AUTHORITIES) and _LC_ID.fullmatch(uri))


def is_place_subdivision(uri: str) -> bool:
    """LC gives each place a twin record, for its use as a subdivision. It is not a heading."""
    return uri.startswith(LC_AUTHORITIES) and uri.endswith("-781")


def vocabulary_of(uri: str | None) -> str:
    """MARC's source code for a vocabulary that we know, else the URI's host, else `local`."""
    if not uri:
        return LOCAL
    address = uri.partition("://")[2]
    for code, (_, prefix) in _VOCABULARIES.items():
        if address.startswith(prefix):
            return code
    return address.partition("/")[0].lower()[:100] or uri.partition(":")[0]


def is_source_code(vocabulary: str) -> bool:
    """Whether it can stand in $2, as a URI's host or scheme cannot."""
    return _SOURCE_CODE.fullmatch(vocabulary) is not None


def vocabulary_name(vocabulary: str) -> str:
    if vocabulary in _VOCABULARIES:
        return _VOCABULARIES[vocabulary][0]
    return "Local" if vocabulary == LOCAL else vocabulary
