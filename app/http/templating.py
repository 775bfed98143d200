"""Jinja, with the filters that give figures and dates one look everywhere."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, cast
from urllib.parse import quote, urlencode

from jinja2 import (
    BytecodeCache,
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    StrictUndefined,
    Template,
    pass_context,
)
from jinja2.bccache import Bucket
from jinja2.environment import TemplateModule
from jinja2.runtime import Context
from markupsafe import Markup

from app import __version__
from app.plurals import counted
from app.settings import bundled, cache_folder


def number(value: float | None, places: int = 0) -> str:
    return "–" if value is None else f"{value:,.{places}f}"


def percent(share: float | None, places: int = 0) -> str:
    if share is None:
        return "–"
    least = 10 ** -(places + 2)
    return f"<{least:.{places}%}" if 0 < share < least / 2 else f"{share:.{places}%}"


def duration(seconds: float) -> str:
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return counted(round(seconds / length), unit)
    return counted(max(round(seconds), 1), "second")


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def when(moment: datetime | None) -> str:
    """In UTC, which a script turns into the reader's own time."""
    if moment is None:
        return "–"
    return Markup('<time datetime="{}Z">{}</time>').format(
        moment.isoformat(timespec="seconds"), f"{moment.day} {moment:%b %Y, %H:%M} UTC"
    )


def web_address(url: str | None) -> str:
    """The address if it is safe to link to, which `javascript:` is not."""
    return url if url and url.lower().startswith(("http://", "https://")) else ""


@pass_context
def with_query(context: Context, **changes: object) -> str:
    """This page's query with some parameters changed. Any other change returns to page one."""
    given = context["request"].query_params
    query: dict[str, object] = {name: list(filter(None, given.getlist(name))) for name in given}
    query |= {"page": None} | changes
    kept = {name: value for name, value in query.items() if value not in (None, "")}
    return "?" + urlencode(kept, doseq=True)


class _Compiled(BytecodeCache):
    """Spares each new process the compiling. A page needs neither its files nor room for them."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            self._files().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            self._files().dump_bytecode(bucket)

    def _files(self) -> BytecodeCache:
        return FileSystemBytecodeCache(str(cache_folder("templates", __version__)))


class _Page(Template):
    """Jinja runs a file of macros at each import "with context". Here, once for each answer."""

    def make_module(
        self,
        vars: dict[str, Any] | None = None,
        shared: bool = False,
        locals: Mapping[str, Any] | None = None,
    ) -> TemplateModule:
        made = (vars or {}).get("components")
        if made is None or not str(self.name).startswith("components/"):
            return super().make_module(vars, shared, locals)
        if self.name not in made:
            made[self.name] = super().make_module(vars, shared, locals)
        return cast(TemplateModule, made[self.name])


templates = Environment(
    loader=FileSystemLoader(bundled("templates")),
    autoescape=True,
    bytecode_cache=_Compiled(),
    auto_reload=False,  # or every import in every template asks the disk
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.template_class = _Page
templates.filters.update(
    number=number,
    percent=percent,
    counted=counted,
    duration=duration,
    day=day,
    when=when,
    web_address=web_address,
    segment=lambda text: quote(text, safe=""),
)
templates.globals.update(with_query=with_query, version=__version__)
