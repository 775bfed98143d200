"""The operator's settings, read from ABOUTNESS_* environment variables."""

from functools import cache
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ABOUTNESS_", env_ignore_empty=True)

    data: Path = Field(default_factory=lambda: user_data_path("aboutness", appauthor=False))
    database_url: str | None = None
    path_prefix: str = ""
    upload_limit_mb: int = 20_000
    loc_url: str = "https://id.loc.gov"
    crawl_allowed_ranges: str = ""
    spacy_model: str = "en_core_web_sm"
    organisation_code: str = ""


@cache
def settings() -> Settings:
    return Settings()


def data_folder(*parts: str) -> Path:
    """A folder inside the data folder, made on demand."""
    folder = settings().data.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def bundled(name: str) -> Path:
    """`templates`, `static` or `migrations`: inside a wheel's package, or atop a checkout."""
    package = Path(__file__).parent
    installed = package / "_data" / name
    return installed if installed.exists() else package.parent / name
