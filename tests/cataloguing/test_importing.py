import pytest
from pymarc import Field, Indicators, Record, Subfield

from app.cataloguing.browsing import sites_query, standing
from app.cataloguing.decisions import Provenance
from app.cataloguing.models import Origin


@pytest.fixture
def bring(cli, catalogue, tmp_path):
    def import_file(content, *options, name="subjects.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("subjects", "import", tmp_path / name, "--json", *options)

    return import_file


def record(title, *subjects, url=None):
    fields = [Field("245", Indicators("0", "0"), [Subfield("a", title)])]
    fields += [Field("650", Indicators(" ", "0"), [Subfield(*p) for p in s]) for s in subjects]
    fields += [Field("856", Indicators("4", "0"), [Subfield("u", url)])] if url else []
    return Record(leader="00000nai a2200000   4500", fields=fields).as_marc()


def test_a_table_names_sites_and_headings_as_people_do(bring, catalogue):
    table = (
        "Website;Subject;Decision\r\n"
        "bees-1;railways.;\r\n"
        "BEES-1;Bees--History;accepted\r\n"
        "Baking society 2;http://example.org/subjects/baking;yes\r\n"
        "bees-1;Bread;Rejected.\r\n"
    ).encode("utf-16")
    assert bring(table).json["added"] == 4
    assert catalogue.decided("bees-1") == ["Railways", "Bees"]
    assert catalogue.decided("bees-1", "rejected") == catalogue.decided("baking-2") == ["Bread"]
    assert bring(table).json.items() >= {"added": 0, "updated": 0, "skipped": []}.items()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("wasps-1,Bees,", "no site “wasps-1”"),
        ("bees-1,Wasps,", "matches “Wasps”"),
        ("bees-1,Bread,perhaps", "“perhaps” is not accepted or rejected"),
        ("bees-1,,", "names no heading"),
        ("bees-1,Bees,rejected", "contradicts"),
        ("bees-1,Bread--France,rejected", "matches “Bread--France”"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_come_in(bring, catalogue, row, cause):
    report = bring(f"site,heading,decision\nbees-1,Bees,\n{row}\n").json
    [skipped] = report["skipped"]
    assert "3" in skipped["item"]
    assert cause in skipped["reason"]
    assert (report["added"], catalogue.decided("bees-1")) == (1, ["Bees"])


@pytest.mark.parametrize("mark", ["; ", "|", "||", "\n"])
def test_a_cell_may_list_headings_unless_it_is_one_label(bring, catalogue, mark):
    catalogue.add_heading("Wax; its uses")
    table = f'site,heading\nbees-1,"Bees--History{mark}Bread"\nbees-2,"Wax; its uses"\n'
    assert bring(table).json["skipped"] == []
    assert catalogue.decided("bees-1") == ["Bees", "Bread"]
    assert catalogue.decided("bees-2") == ["Wax; its uses"]


def test_a_table_without_the_columns_is_refused(bring):
    outcome = bring("colour,size\nred,3\n")
    assert outcome.status != 0
    assert "subjects.csv" in outcome.err
    assert "heading" in outcome.err


def test_missing_headings_are_added_on_request(bring, catalogue):
    marc = record("Weaving society 1.", [("a", "Weaving"), ("z", "Peru.")])
    assert bring(marc, name="old.mrc").json["added"] == 0
    assert bring(marc, "--add-headings", name="old.mrc").json["added"] == 1
    assert catalogue.decided("weaving-1") == ["Weaving"]
    assert catalogue.strings("weaving-1") == ["Weaving--Peru"]
    assert catalogue.heading("Weaving").uri.startswith("http://id.loc.gov/authorities/subjects/")


def test_subdivisions_are_kept_however_they_are_written(bring, catalogue):
    table = (
        "site,Subject,Subject 2,Subject 3\n"
        "bees-1,Bees--Cuba,bees -- Peru -- History.,Bread |z Michigan |z Detroit\n"
        "bees-2,Bees--Waggling sorts,,\n"
    )
    report = bring(table).json
    assert catalogue.strings("bees-1") == [
        "Bees--Cuba",
        "Bees--Peru--History",
        "Bread--Michigan--Detroit",
    ]
    assert "could not be told: 1" in report["notes"][0]
    unsettled = catalogue.db.execute(sites_query(catalogue.collection, show="unsettled"))
    assert [site.key for site in unsettled] == ["bees-2"]
    assert bring(table).json.items() >= {"added": 0, "updated": 0}.items()


@pytest.mark.parametrize(("verdict", "done"), [("rejected", "rejected"), ("cleared", "removed")])
def test_what_a_person_decided_stands_unless_the_file_may_overrule(bring, catalogue, verdict, done):
    catalogue.decide("bees-1", "Bees")
    catalogue.decide("bees-1", "Bees", verdict)
    [skipped] = bring("site,heading\nbees-1,Bees\n").json["skipped"]
    assert f"ana {done} “Bees”" in skipped["reason"]
    assert catalogue.decided("bees-1") == []
    [note] = bring("site,heading\nbees-1,Bees\n", "--overrule").json["notes"]
    assert f"ana {done} “Bees”" in note
    assert catalogue.decided("bees-1") == ["Bees"]


@pytest.mark.parametrize(
    "export", ["sites.csv", "decisions.csv", "records?form=csv", "records?form=mrc"]
)
def test_our_own_exports_confirm_nothing(db, bring, client, catalogue, export):
    catalogue.decide("bees-1", "Bees", provenance=Provenance.suggested(1, 0.9, Origin.BULK))
    before = standing(db, catalogue.collection).waiting
    content = client.get(f"/c/default/catalogue/{export}").content
    report = bring(content, name=f"ours.{export[-3:]}").json
    assert "still unchecked: 1" in report["notes"][0]
    assert standing(db, catalogue.collection).waiting == before


def test_a_damaged_record_or_one_of_another_site_is_reported(bring, catalogue):
    bees = [("a", "Bees.")]
    damaged, namesake = (
        record("Bees society 2", bees),
        record("Bees society 3", bees, url="http://a.example/"),
    )
    marc = record("Bees society 1", bees) + damaged[:30] + damaged[34:] + namesake
    report = bring(marc, name="old.mrc").json
    assert [one["item"] for one in report["skipped"]] == ["old.mrc, record 2", "old.mrc, record 3"]
    assert [catalogue.decided(f"bees-{number}") for number in (1, 2, 3)] == [["Bees"], [], []]


def test_a_record_finds_its_site_by_an_address_in_any_spelling(db, bring, catalogue):
    catalogue.site("bees-1").url = "https://www.blogs.example/bees/"
    db.commit()
    archived = "https://web.archive.org/web/2012/http://blogs.example/bees"
    marc = record("Buzz", [("a", "Bees.")], url=archived)
    marc += record("Crumbs", [("a", "Bread.")], url="https://www.blogs.example/bread/")
    assert len(bring(marc, name="old.mrc").json["skipped"]) == 1
    assert catalogue.decided("bees-1") == ["Bees"]


def test_an_import_confirms_what_was_accepted_in_bulk(db, bring, catalogue):
    catalogue.decide("bees-1", "Bees", provenance=Provenance.suggested(1, 0.9, Origin.BULK))
    before = standing(db, catalogue.collection).waiting
    assert bring("site,heading\nbees-1,Bees\n").json["updated"] == 1
    assert standing(db, catalogue.collection).waiting == before - 1


def test_an_import_changes_the_suggestions_for_other_sites(bring, cli):
    def first_for(key):
        sites = {one["site"]: one for one in cli("suggest", "latest", "--json").json}
        return sites[key]["headings"][0]["label"]

    assert first_for("weaving-4") != "Textile arts"
    rows = [f"weaving-{n},Textile arts\nbees-{n},Bees\nbaking-{n},Bread" for n in (1, 2, 3)]
    bring("site,heading\n" + "\n".join(rows), "--add-headings")
    assert first_for("weaving-4") == "Textile arts"
