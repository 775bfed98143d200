"""The operator's settings, read from ABOUTNESS_* environment variables."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, PositiveInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.errors import InputError

_SCHEMES = {
    "url": ("https://", "http://"),
    "database_url": ("postgresql://", "postgres://", "postgresql+psycopg://"),
}
_ORIGIN = re.compile(r"https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::[0-9]+)?")


class Settings(BaseSettings):
    """Each is explained in `docs/operating.md`."""

    model_config = SettingsConfigDict(env_prefix="ABOUTNESS_", env_ignore_empty=True)

    data: Path = Field(default_factory=lambda: user_data_path("aboutness", appauthor=False))
    cache: Path = Field(default_factory=lambda: user_cache_path("aboutness", appauthor=False))
    model: str = "Xenova/all-MiniLM-L6-v2"
    multilingual_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    database_url: str = ""
    redis_url: str = ""  # accepted, and no longer needed
    url: str = ""
    allowed_hosts: str = ""
    allowed_origins: str = ""
    trusted_proxies: str = "127.0.0.1,::1"
    access_log: bool = False
    sign_in_days: PositiveInt = Field(default=14, le=3650)
    upload_limit_mb: PositiveInt = 20_000
    queued_jobs_limit: PositiveInt = 100
    annif_open_collections: str = ""
    loc_url: str = "https://id.loc.gov"
    crawl_allowed_ranges: str = ""
    crawl_delay: float = Field(default=1.0, ge=0, le=60)
    crawl_contact: str = ""
    spacy_model: str = "en_core_web_sm"
    organisation_code: str = ""

    @field_validator("data", "cache")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @property
    def path_prefix(self) -> str:
        return urlsplit(self.url).path.rstrip("/")

    @property
    def address(self) -> str:
        """What a link starts with, where there is no request to take that from."""
        return self.url.rstrip("/") or "http://127.0.0.1:8000"


@cache
def settings() -> Settings:
    try:
        read = Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"ABOUTNESS_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
    for name, schemes in _SCHEMES.items():
        if (value := getattr(read, name)) and not value.startswith(schemes):
            raise InputError(f"ABOUTNESS_{name.upper()} must start with {schemes[0]}")
    for origin in listed(read.allowed_origins):
        if not _ORIGIN.fullmatch(origin):
            raise InputError(
                f"ABOUTNESS_ALLOWED_ORIGINS: “{origin}” is not of the form https://host[:port]."
            )
    return read


def listed(setting: str) -> list[str]:
    """The entries of a setting that holds several, with commas between them."""
    return [entry.strip() for entry in setting.split(",") if entry.strip()]


def data_folder(*parts: str) -> Path:
    """A folder inside the data folder, made on demand."""
    folder = settings().data.joinpath(*parts)
    if not folder.is_dir():
        # It holds password hashes and participants' answers.
        settings().data.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def cache_folder(*parts: str) -> Path:
    """For what all data folders share and can be made again. It holds nothing of any user's."""
    folder = settings().cache.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def bundled(name: str) -> Path:
    """`templates`, `static` or `migrations`: inside a wheel's package, or atop a checkout."""
    package = Path(__file__).parent
    installed = package / "_data" / name
    return installed if installed.exists() else package.parent / name
