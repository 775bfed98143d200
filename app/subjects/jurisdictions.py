"""The two forms of a place: indirect in $z ("Michigan--Detroit"), direct as a heading
("Detroit (Mich.)"). The rules are those of LC's Subject Headings Manual, H 810 and H 830.
"""

import re

from app.headings.labels import SUBDIVIDER

UNITED_STATES = "United States"


def _table(text: str) -> dict[str, str]:
    """Each name with the form that it takes in a qualifier, which is itself if none is given."""
    entries = (entry.strip().partition("=") for entry in text.split(";"))
    return {name: short or name for name, _, short in entries}


# In these countries a local place goes under, and is qualified by, its state or province.
DIVISIONS = {
    UNITED_STATES: _table(
        """Alabama=Ala.; Alaska; Arizona=Ariz.; Arkansas=Ark.; California=Calif.; Colorado=Colo.;
        Connecticut=Conn.; Delaware=Del.; Florida=Fla.; Georgia=Ga.; Hawaii; Idaho; Illinois=Ill.;
        Indiana=Ind.; Iowa; Kansas=Kan.; Kentucky=Ky.; Louisiana=La.; Maine=Me.; Maryland=Md.;
        Massachusetts=Mass.; Michigan=Mich.; Minnesota=Minn.; Mississippi=Miss.; Missouri=Mo.;
        Montana=Mont.; Nebraska=Neb.; Nevada=Nev.; New Hampshire=N.H.; New Jersey=N.J.;
        New Mexico=N.M.; New York (State)=N.Y.; North Carolina=N.C.; North Dakota=N.D.; Ohio;
        Oklahoma=Okla.; Oregon=Or.; Pennsylvania=Pa.; Rhode Island=R.I.; South Carolina=S.C.;
        South Dakota=S.D.; Tennessee=Tenn.; Texas=Tex.; Utah; Vermont=Vt.; Virginia=Va.;
        Washington (State)=Wash.; Washington (D.C.)=Washington, D.C.; West Virginia=W. Va.;
        Wisconsin=Wis.; Wyoming=Wyo."""
    ),
    "Canada": _table(
        """Alberta=Alta.; British Columbia=B.C.; Manitoba=Man.; New Brunswick=N.B.;
        Newfoundland and Labrador=N.L.; Northwest Territories=N.W.T.; Nova Scotia=N.S.; Nunavut;
        Ontario=Ont.; Prince Edward Island=P.E.I.; Québec=Québec; Saskatchewan=Sask.; Yukon"""
    ),
    "Australia": _table(
        """Australian Capital Territory=A.C.T.; New South Wales=N.S.W.; Northern Territory=N.T.;
        Queensland=Qld.; South Australia=S.A.; Tasmania=Tas.; Victoria=Vic.;
        Western Australia=W.A."""
    ),
    "Great Britain": _table("England; Northern Ireland; Scotland; Wales"),
}
_COUNTRY_OF = {name: country for country, names in DIVISIONS.items() for name in names}
_SHORT = {name: short for names in DIVISIONS.values() for name, short in names.items()} | _table(
    "United States=U.S.; New Zealand=N.Z.; Puerto Rico=P.R.; United States Virgin Islands=V.I."
)
# FAST files what crosses a border under a continent or a sea, where LCSH files it under nothing.
NO_JURISDICTION = re.compile(
    r"Africa|Asia|Europe|Middle East|(?:\w+ )?America|.+ (?:Ocean|Sea)|Gulf of \w+|\w+ space"
)
_QUALIFIED = re.compile(r"(.+) \(([^()]+)\)")
# A qualifier that says what sort of place it is, and not where.
_SORT = re.compile(
    r"\b(?:Town|Township|Province|State|District|Region|Parish|Department|Diocese|Borough|Village"
    r"|Extinct city|Kingdom|Principality|Duchy|Canton|Municipality|Prefecture|Gmina|Landkreis)$"
)


def split_qualifier(name: str) -> tuple[str, str]:
    match = _QUALIFIED.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")


def as_qualifier(jurisdiction: str) -> str:
    return _SHORT.get(jurisdiction) or split_qualifier(jurisdiction)[0]


def direct_form(place: str) -> str:
    """From "New York (State)--New York--Harlem", "Harlem (New York, N.Y.)"."""
    first, *lower = place.split(SUBDIVIDER)
    if not lower:
        return place
    if NO_JURISDICTION.fullmatch(first):
        return lower[-1]
    name, qualifier = split_qualifier(lower.pop())
    where, _, sort = qualifier.partition(" : ")
    if not sort and _SORT.search(where):
        where, sort = "", where
    within = [where] if where else [split_qualifier(one)[0] for one in lower]
    qualifier = ", ".join([*within, as_qualifier(first)])
    return f"{name} ({qualifier} : {sort})" if sort else f"{name} ({qualifier})"


def larger_places(place: str) -> list[str]:
    """The places that hold it, the nearest first, in the indirect form."""
    parts = place.split(SUBDIVIDER)
    larger = [SUBDIVIDER.join(parts[:end]) for end in range(len(parts) - 1, 0, -1)]
    return [*larger, _COUNTRY_OF[parts[0]]] if parts[0] in _COUNTRY_OF else larger
