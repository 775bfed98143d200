"""The frequency limits and the joining of names, with a preview."""

from dataclasses import replace
from typing import Annotated, Self

from fastapi import Form, Query, Request, Response
from pydantic import BaseModel

from app.corpus.rules import Fate, Names, Rules, rules_of
from app.corpus.vocabulary import vocabulary_of
from app.errors import InputError
from app.files.tables import read_number
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.edits import Edited
from app.http.responses import render
from app.pairs.history import Editor
from app.pairs.word_editing import set_rules
from app.settings import settings
from app.text.names import spacy_is_available
from app.web.words.forms import changed
from app.web.words.preparing import Prepared

router = collection_router("/vocabulary/rules")


class Typed(BaseModel):
    least_count: str = ""
    least_sites: str = ""
    most_sites: str = ""
    names: str = Names.STATISTICAL
    seen: int | None = None

    @classmethod
    def of(cls, rules: Rules) -> Self:
        return cls(
            least_count=str(rules.least_count or ""),
            least_sites=str(rules.least_sites or ""),
            most_sites=f"{100 * rules.most_sites:g}",
            names=rules.names,
        )

    def rules(self) -> Rules:
        percent = read_number(self.most_sites or "100") or 0
        return Rules(
            self._whole("least_count"), self._whole("least_sites"), percent / 100, self.names
        )

    def _whole(self, field: str) -> int | None:
        text = getattr(self, field).strip()
        if text and not (text.isdecimal() and len(text) < 10):
            raise InputError("Give a whole number, or leave it empty.", field=field)
        return int(text) if text else None


@router.get("")
def show(request: Request, db: Db, here: Here, prepared: Prepared) -> Response:
    corpus = prepared.corpus
    words, sites = (int(corpus.census.counts.sum()), len(corpus.site_ids)) if corpus else (0, 0)
    return render(
        request,
        "words/rules.html",
        prepared=prepared,
        vocabulary=corpus and vocabulary_of(db, here, corpus),
        automatic=(Rules().least_count_for(words), Rules().least_sites_for(words, sites)),
        has_spacy=spacy_is_available(settings().spacy_model),
    )


@router.get("/preview")
def preview(
    request: Request, db: Db, here: Here, prepared: Prepared, typed: Annotated[Typed, Query()]
) -> Response:
    now = vocabulary_of(db, here, prepared.required_corpus)
    then = replace(now, rules=typed.rules())
    return render(
        request,
        "words/rules_preview.html",
        sizes=[vocabulary.terms_that_are(Fate.KEPT) for vocabulary in (now, then)],
        now=now,
        then=then,
        effect=now.effect_of(then),
    )


@router.post("")
def save(
    request: Request,
    db: Db,
    here: Here,
    user: SignedIn,
    edit: Edited,
    typed: Annotated[Typed, Form()],
) -> Response:
    stored = Typed.of(rules_of(db, here)).model_dump()
    rules = Typed(**edit.merged(typed.model_dump(exclude={"seen"}), stored)).rules()
    return changed(request, set_rules(db, here, rules, Editor(user.name, seen=typed.seen)))
