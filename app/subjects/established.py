"""Looking a heading or a subdivision up in the LCSH and FAST that come with the program."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise

from app.headings.authority.lcsh import built_in_lcsh
from app.headings.labels import SUBDIVIDER, label_key, search_key
from app.headings.record import HeadingRecord
from app.once import once
from app.subjects.fast import Facet, fast
from app.vocabulary.builtin import subdivided_headings

MUCH_USED = 100  # of a place: so many other headings have it in them

# The free-floating subdivisions that say what a resource is, and so take $v. LCSH's and FAST's
# files do not give the codes. See the Subject Headings Manual, H 1095 and its pattern lists.
FORMS = """
    Abbreviations; Abbreviations of titles; Abstracts; Acronyms; Adaptations; Aerial photographs;
    Aerial views; Almanacs; Amateurs' manuals; Anecdotes; Apologetic works; Archives; Atlases;
    Audiotape catalogs; Bathymetric maps; Bibliography; Bio-bibliography; Biography; Blogs;
    Book reviews; By-laws; Calendars; Caricatures and cartoons; Case studies; Cases; Catalogs;
    Catalogs and collections; Catalogues raisonnés; Catechisms; Census; Charters;
    Charts, diagrams, etc.; Chronology; Classification; Code numbers; Code words;
    Comic books, strips, etc.; Commentaries; Comparative studies; Concordances; Congresses;
    Controversial literature; Conversation and phrase books; Correspondence; Creeds;
    Cross-cultural studies; Databases; Designs and plans; Diaries; Dictionaries;
    Dictionaries, Juvenile; Digests; Directories; Discography; Drama; Drawings;
    Early works to 1800; Encyclopedias; Encyclopedias, Juvenile; Examinations, questions, etc.;
    Excerpts; Exhibitions; Facsimiles; Fiction; Film adaptations; Film catalogs; Folklore; Forms;
    Gazetteers; Genealogy; Glossaries, vocabularies, etc.; Guidebooks; Handbooks, manuals, etc.;
    Humor; Hymns; Identification; Illustrations; Index maps; Indexes; Interactive multimedia;
    Interviews; Inventories; Job descriptions; Juvenile drama; Juvenile fiction; Juvenile films;
    Juvenile humor; Juvenile literature; Juvenile poetry; Juvenile software;
    Juvenile sound recordings; Laboratory manuals; Legends; Life skills guides; Lists of vessels;
    Literary collections; Longitudinal studies; Maps; Maps for children; Maps, Comparative;
    Maps, Manuscript; Maps, Outline and base; Maps, Physical; Maps, Pictorial; Maps, Topographic;
    Maps, Tourist; Meditations; Microform catalogs; Miscellanea; Music; Newspapers; Nomenclature;
    Nomograms; Notebooks, sketchbooks, etc.; Obituaries; Observations; Observers' manuals;
    Outlines, syllabi, etc.; Pamphlets; Papal documents; Parodies, imitations, etc.; Patents;
    Periodicals; Personal narratives; Photographs; Photographs from space; Pictorial works; Poetry;
    Popular works; Portraits; Posters; Prayers and devotions; Problems, exercises, etc.;
    Programmed instruction; Quotations; Quotations, maxims, etc.; Readers;
    Records and correspondence; Registers; Registers of dead; Remote-sensing images;
    Remote-sensing maps; Reviews; Rules; Sacred books; Scores; Sermons; Slides; Software;
    Songs and music; Sources; Specifications; Specimens; Speeches in Congress; Statistics;
    Statistics, Medical; Statistics, Vital; Stories, plots, etc.; Study guides; Tables;
    Telephone directories; Terminology; Terms and phrases; Textbooks; Texts; Tours; Translations;
    Treaties; Trials, litigation, etc.; Union lists; Video catalogs
"""


@once
def forms() -> dict[str, str]:
    return {label_key(one): " ".join(one.split()) for one in FORMS.split(";")}


def lcsh_record(label: str) -> HeadingRecord | None:
    """The heading or whole string with this label, but for case and full stops."""
    found = built_in_lcsh().with_key(search_key(label))
    alike = [one for one in found if label_key(one.label) == label_key(label)]
    return min(alike, key=lambda one: one.label != label, default=None)


def strings_under(label: str) -> list[str]:
    """The strings that LC has established with this heading, which may be a name or a title."""
    labels = subdivided_headings().labels
    first, end = (bisect_left(labels, f"{label}-{mark}") for mark in "-.")  # "." follows "-"
    return labels[first:end]


@once
def followed_by_places() -> set[str]:
    """The subdivisions that LC's own strings more often put before a country than after one.

    It is "Torture--Law and legislation--Turkey", but "Torture--Turkey--History" (H 860).
    """
    countries = {one.label for one in fast(Facet.PLACE).most_used(MUCH_USED)}
    lead: Counter[str] = Counter()
    for label in subdivided_headings().labels:
        for first, second in pairwise(label.split(SUBDIVIDER)[1:]):
            lead[first] += second in countries
            lead[second] -= first in countries
    return {label for label, count in lead.items() if count > 0}


@once
def subdivisions_in_use() -> dict[str, tuple[str, int]]:
    """By `label_key`: its label, and how many strings of LCSH and FAST have it. Some are places."""
    labels = subdivided_headings().labels
    uses = Counter(part for label in labels for part in label.split(SUBDIVIDER)[1:])
    uses.update({one.label: one.uses for one in fast(Facet.SUBDIVISION).most_used(1)})
    return {label_key(label): (label, count) for label, count in reversed(uses.most_common())}
