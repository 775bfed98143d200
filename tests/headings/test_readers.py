import gzip
import io
import json
import zipfile
from itertools import permutations

import pytest

from app.errors import InputError, LimitError

SKOS = "http://www.w3.org/2004/02/skos/core#"
MADS = "http://www.loc.gov/mads/rdf/v1#"
RDF = f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}">'
CONCEPT = '<s:Concept rdf:about="http://example.org/1"><s:prefLabel>{}</s:prefLabel></s:Concept>'
TURTLE = f"@prefix s: <{SKOS}> . @prefix : <http://example.org/> .\n"


def labels(outcome):
    records, skipped = outcome
    assert skipped == []
    return [record.label for record in records]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "Debts, Public\n\nWomen -- Crimes against.\r\n"),
        ("list.txt", "1. Debts, Public\n2. Women--Crimes against"),
        ("list.txt", "Debts, Public\nWomen--Crimes against".encode("utf-16")),
        ("list", "Heading\nDebts, Public\nWomen--Crimes against"),
        ("list.csv", 'My subjects\n\nLabel\n"Debts, Public"\nWomen--Crimes against\n'),
        ("list.csv", "Debts, Public\nWomen--Crimes against\n"),
        ("list.csv", "No;Subject\n1;Debts, Public\n2;Women--Crimes against\n"),
        ("list.tsv", "<http://example.org/1>\tDebts, Public\n<urn:x:2>\tWomen--Crimes against\t7"),
        ("list.json", '[\n{"label": "Debts, Public"},\n{"label": "Women--Crimes against"}\n]'),
        ("list.json", '["Debts, Public", "Women--Crimes against"]'),
        (
            "list.gz",
            gzip.compress(b'{"Label": "Debts, Public"}\n{"label": "Women--Crimes against"}'),
        ),
    ],
)
def test_a_list_as_people_save_it(read, name, content):
    assert labels(read(name, content)) == ["Debts, Public", "Women--Crimes against"]


def test_a_heading_that_looks_like_a_header_is_a_heading(read):
    headings = ["Torture", "1. FC Köln", "Labels", "Subject headings, French", "Refugees"]
    assert labels(read("list.txt", "\n".join(headings))) == headings


def test_a_table_gives_every_field(read):
    table = (
        "LCCN,Heading,Kind,Used for,BT,Scope note,Deprecated,Use instead\n"
        ",Gaols,Place,Jails; Nicks,Prisons | http://example.org/2,Old; disused.,yes,Prisons\n"
    )
    (record,), _ = read("table.csv", table)
    assert (record.kind, record.variants, record.notes) == (
        "place",
        ["Jails", "Nicks"],
        ["Old; disused."],
    )
    assert (record.broader, record.unnamed) == (["Prisons"], [["broader", "http://example.org/2"]])
    assert (record.deprecated, record.replacement) == (True, "Prisons")


def test_a_table_whose_column_is_unknown_needs_its_name(read):
    table = "count,ämne\n1,Torture\n2,Refugees\n"
    with pytest.raises(InputError, match="which column"):
        read("table.csv", table)
    assert labels(read("table.csv", table, column="Ämne")) == ["Torture", "Refugees"]


def test_bad_lines_are_reported_by_place_while_good_ones_load(read):
    lines = [
        '{"label": "One"}',
        '{"label": "Tw',
        '{"uri": "urn:x:1"}',
        '{"label": "X", "notes": [1]}',
    ]
    records, skipped = read("h.jsonl", "\n".join([*lines, '{"label": "Y", "uri": "what"}']))
    assert [record.label for record in records] == ["One"]
    assert [skip["item"] for skip in skipped] == [f"h.jsonl, line {n}" for n in (2, 3, 4, 5)]
    assert "no label" in skipped[1]["reason"]


def test_a_zip_gives_the_headings_of_its_files(read):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("README.txt", "Not headings")
        archive.writestr("a/one.txt.gz", gzip.compress(b"Torture"))
        archive.writestr("two.ttl", TURTLE + ':1 s:prefLabel "Refugees" .')
    records, skipped = read("all.zip", packed.getvalue())
    assert [record.label for record in records] == ["Torture", "Refugees"]
    assert [skip["item"] for skip in skipped] == ["README.txt"]


@pytest.mark.parametrize(
    ("given", "label"),
    [
        ('"Farbe"@de, "Color"@en-US', "Color"),
        ('"Farbe"@de, "Colour"', "Colour"),
        ('"väri"@fi, "Farbe"@de', "Farbe"),
    ],
)
def test_a_label_in_the_nearest_language(read, given, label):
    assert labels(read("v.ttl", f"{TURTLE}:1 s:prefLabel {given} .")) == [label]


def test_skos_keeps_descriptive_notes_and_deprecation(read):
    (record,), _ = read(
        "v.ttl",
        TURTLE + ':1 s:prefLabel "Gaols"; s:definition "Kept."; s:editorialNote "Dropped."; '
        "<http://www.w3.org/2002/07/owl#deprecated> true; "
        "<http://purl.org/dc/terms/isReplacedBy> :2 .",
    )
    assert (record.notes, record.deprecated) == (["Kept."], True)
    assert record.replacement == "http://example.org/2"


@pytest.mark.parametrize("opening", ["# BEGIN /authorities/x\n", ""])
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_blank_nodes_that_share_a_name_stay_with_their_own_records(read, opening, order):
    def statements(n):
        lines = [
            f'<http://example.org/{n}> <{MADS}authoritativeLabel> "Label {n}" .\n',
            f"<http://example.org/{n}> <{MADS}hasVariant> _:b1 .\n",
            f'_:b1 <{MADS}variantLabel> "Variant {n}" .\n',
        ]
        return opening + "".join(lines[at] for at in order)

    records, _ = read("bulk.nt", "".join(map(statements, range(3))))
    assert [record.variants for record in records] == [[f"Variant {n}"] for n in range(3)]


def test_rdf_xml_in_another_encoding(read):
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?>{RDF}{CONCEPT.format("Café")}</rdf:RDF>'
    assert labels(read("v.rdf", text.encode("latin-1"))) == ["Café"]
    assert labels(read("v.rdf", text.replace("ISO-8859-1", "UTF-16").encode("utf-16"))) == ["Café"]


def test_json_ld_with_its_own_names_for_things(read):
    context = {"uri": "@id", "graph": "@graph", "name": f"{SKOS}prefLabel"}
    document = {"@context": context, "graph": [{"uri": "http://example.org/1", "name": "Torture"}]}
    assert labels(read("v.json", json.dumps(document, indent=1))) == ["Torture"]


def test_no_reader_fetches_what_a_file_names(read, loc, write):
    address = f"http://127.0.0.1:{loc.server_port}/named"
    node = {"@id": "http://example.org/1", "skos:prefLabel": "Torture"}
    for context in (address, [address, {"x": "urn:x:"}]):
        assert labels(read("v.jsonld", json.dumps({"@context": context} | node))) == ["Torture"]
    with pytest.raises(InputError):
        read("v.jsonld", json.dumps({"@context": {"@import": address}} | node))
    for target in (address, write("private.txt", "private").as_uri()):
        for body in (
            f"{RDF}{CONCEPT.format('&e;')}</rdf:RDF>",
            "<record><leader>&e;</leader></record>",
        ):
            with pytest.raises(InputError, match="DOCTYPE"):
                read("v.xml", f'<!DOCTYPE r [<!ENTITY e SYSTEM "{target}">]>{body}')
    assert loc.asked == []


@pytest.mark.parametrize(
    ("name", "content", "error", "words"),
    [
        (
            "v.ttl",
            TURTLE + ':1 s:prefLabel "One" .\n:2 s:prefLabel "Two .\n:3 s:prefLabel "Three" .',
            InputError,
            "v.ttl, line 3",
        ),
        ("v.ttl", TURTLE + '\n:2 s:prefLabel """Two .\n\n', InputError, "v.ttl, line 3"),
        ("v.rdf", f"{RDF}\n{CONCEPT}\n", InputError, "v.rdf, line 3.*malformed"),
        ("v.rdf", RDF + "<s:Concept><s:broader>" * 500, LimitError, "nested"),
        ("v.rdf", f"{RDF}{CONCEPT.format('x' * 3_000_000)}</rdf:RDF>", LimitError, "2 MB"),
        ("v.json", '{\n"@graph": [\n', InputError, "v.json, line 3"),
        ("v.json", '{"@graph":' + "[" * 500 + "]" * 500 + "}", LimitError, "deep"),
        ("v.json", '{"@graph":' + "[" * 500_000, LimitError, "deep"),
        ("v.jsonl", "nonsense\nmore", InputError, "no headings.*line 1"),
        ("v.jsonl.gz", gzip.compress(b'{"label": "One"}\n' * 50)[:-9], InputError, "cut short"),
        (
            "v.ttl",
            TURTLE + ":1 :p " + "<<( :a :b\n" * 50_000 + ":2" + " )>>" * 50_000,
            LimitError,
            "inside",
        ),
        (
            "v.json",
            json.dumps({"@context": {f"t{n}": f"t{n + 1}:x" for n in range(9_000)}}),
            LimitError,
            "terms",
        ),
        ("v.txt", "", InputError, "no headings"),
        ("v.html", "<!DOCTYPE html>\n<html><p>Hotels", InputError, "web page"),
        ("v.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), InputError, "not readable"),
        ("v.zip", "Torture", InputError, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_an_unreadable_file_is_refused_with_its_place_and_cause(read, name, content, error, words):
    with pytest.raises(error, match=words):
        read(name, content)


def test_a_title_above_an_annif_vocabulary_is_no_heading(read):
    rows = "".join(f"<http://example.org/{n}>\tWord {n}\n" for n in range(3))
    records, skipped = read("v.tsv", f"Our vocabulary\n\n{rows}")
    assert [record.label for record in records] == ["Word 0", "Word 1", "Word 2"]
    assert [skip["item"] for skip in skipped] == ["v.tsv, line 1"]


def test_a_list_of_ids_alone(read):
    records, _ = read("ids.csv", "URI\n<http://example.org/1>\nhttp://example.org/2")
    assert [record.uri for record in records] == ["http://example.org/1", "http://example.org/2"]


@pytest.mark.parametrize("kind", "bce")
def test_a_reference_record_is_no_heading(read, kind):
    record = "=LDR  00000nz  a2200000n  4500\n=008  860211\\nn{}nnnbbn\n=150  \\\\$a{}\n{}\n"
    see = "=260  \\\\$isubdivision$aDistricts$iunder cities\n"
    records, (skipped,) = read(
        "a.mrk", record.format(kind, "Districts", see) + record.format("a", "Art", "")
    )
    assert [one.label for one in records] == ["Art"]
    assert skipped["reason"].endswith("Its record says: subdivision Districts under cities")


@pytest.mark.parametrize("declaration", ["", '<?xml version="1.0" encoding="UTF-8"?>'])
def test_rdf_with_a_whole_document_on_each_line(read, declaration):
    line = (
        f'{declaration}<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        'xmlns:m="http://www.loc.gov/mads/rdf/v1#"><m:Topic rdf:about="http://example.org/{0}">'
        '<m:authoritativeLabel>Label {0}</m:authoritativeLabel><m:hasVariant rdf:nodeID="v"/>'
        '</m:Topic><m:Variant rdf:nodeID="v"><m:variantLabel>Variant {0}</m:variantLabel>'
        "</m:Variant></rdf:RDF>\n"
    )
    content = "".join(map(line.format, range(600)))  # several chunks
    records, _ = read("subjects.madsrdf.xml", content)
    assert [(one.label, one.variants) for one in records] == [
        (f"Label {n}", [f"Variant {n}"]) for n in range(600)
    ]
    with pytest.raises(InputError, match="document 600, line 1"):
        read("cut.xml", content[:-30])
