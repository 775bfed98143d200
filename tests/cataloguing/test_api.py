from tests.support.themes import theme_text

HERE = "/api/collections/default"


def test_a_program_reads_suggestions_and_decides(api, catalogue):
    def items(path, **query):
        return api.get(HERE + path, params=query).json()["items"]

    [site] = items("/runs/latest/suggestions", limit=1, count=2)
    assert (site["site"], site["headings"][0]["label"], len(site["headings"])) == (
        "bees-1",
        "Bees",
        2,
    )
    bees = items(f"/runs/1/sites/{site['id']}/suggestions")[0]
    assert bees["share"] > 0.7
    assert bees["topics"]
    assert bees["passages"]

    subjects = f"/sites/{site['id']}/subjects"
    api.put(f"{HERE}{subjects}/{bees['id']}", json={"decision": "rejected"}).raise_for_status()
    assert [(one["label"], one["decision"]) for one in items(subjects)] == [("Bees", "rejected")]
    assert "Bees" not in [one["label"] for one in items("/runs/1/suggestions")[0]["headings"]]
    assert api.put(f"{HERE}{subjects}/{bees['id']}", json={"decision": "x"}).status_code == 400

    new = api.post(f"{HERE}/runs/1/suggest", json={"text": theme_text("baking")})
    assert new.json()["items"][0]["label"] == "Bread"
