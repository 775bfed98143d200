import re
from pathlib import Path

import pytest

from app.settings import Settings

MANUAL = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()


def test_the_manual_gives_every_setting_with_its_default():
    documented = dict(re.findall(r"^\| `ABOUTNESS_(\w+)` \|(.*?)\|", MANUAL, re.MULTILINE))
    assert {name.lower() for name in documented} == set(Settings.model_fields)
    for name, field in Settings.model_fields.items():
        if field.default_factory is None:
            assert documented[name.upper()].strip(" `").lower() == str(field.default).lower(), name


@pytest.mark.parametrize(
    ("name", "value"),
    [("upload_limit_mb", "lots"), ("url", "library.example.org"), ("database_url", "mysql://x")],
)
def test_a_bad_setting_is_named(cli, configure, name, value):
    configure(**{name: value})
    outcome = cli("users", "list")
    assert outcome.status == 1
    assert f"ABOUTNESS_{name.upper()}" in outcome.err
