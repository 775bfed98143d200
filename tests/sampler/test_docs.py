import re
from dataclasses import asdict
from pathlib import Path

from app.sampler import Settings
from app.sampler.settings import LIMITS

PAGE = (Path(__file__).parents[2] / "docs/sampler.md").read_text(encoding="utf-8")


def test_the_examples_run():
    examples = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)

    assert len(examples) == 3
    exec("\n".join(examples), {})


def test_every_setting_is_listed_with_its_default_and_range():
    for name, default in asdict(Settings()).items():
        row = f"| `{name}` | {str(default).lower().removesuffix('.0')} | "
        if name in LIMITS:
            row += " to ".join(f"{limit:,f}".rstrip("0").rstrip(".") for limit in LIMITS[name])
        assert row in PAGE
