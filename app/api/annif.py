"""Annif's REST API, so that cataloguing clients made for Annif work unchanged.

A project is a collection. `NAME_12` names the same one, so long as its run 12 has finished.
"""

import uuid
from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from app import __version__
from app.accounts.roles import annif_collections
from app.api.waiting import WAIT
from app.cataloguing.suggesting import suggester
from app.collections.models import Collection
from app.errors import ForbiddenError, InputError, NotFoundError, NotSignedInError, UnavailableError
from app.headings.store import count_headings
from app.http.access import Db, MaybeApiUser
from app.http.long_forms import FORM_LIMIT_MB
from app.runs.models import Run
from app.runs.store import find_run
from app.sites.cleaning.language import odds_of_codes
from app.suggest import state
from app.suggest.queries import Concept
from app.suggest.scope import default_scope
from app.vocabulary.builtin import main_headings

Json = dict[str, Any]

router = APIRouter(prefix="/v1")

MOST_DOCUMENTS = 32
MOST_LANGUAGES = 5


class Options(BaseModel):
    limit: int = Field(10, ge=0, le=2**31 - 1)
    threshold: float = Field(0, ge=0, le=1)
    language: str | None = None  # of the labels


class Asked(Options):
    text: str
    metadata_title: str = ""


class Document(BaseModel):
    text: str
    document_id: str | None = None
    metadata: dict[str, str] = {}


class Batch(BaseModel):
    documents: list[Document] = Field(max_length=MOST_DOCUMENTS)


class InSomeLanguage(BaseModel):
    text: str
    languages: list[str] = Field(min_length=1, max_length=MOST_LANGUAGES)


class Project(NamedTuple):
    id: str
    collection: Collection
    run: Run | None

    def described(self, db: Db) -> Json:
        is_trained = self._is_trained(db)
        return {
            "project_id": self.id,
            "name": self.collection.name,
            "language": self.collection.language,
            "backend": {"backend_id": "aboutness"},
            "vocab": _vocabulary(db, self.collection),
            "vocab_language": _label_language(db, self.collection),
            "is_trained": is_trained,
            "modification_time": self._modified().isoformat() if is_trained else None,
        }

    def results(self, db: Db, text: str, title: str, options: Options) -> list[Json]:
        if options.language not in (None, "", _label_language(db, self.collection)):
            raise InputError(
                f"The vocabulary has no labels in “{str(options.language)[:20]}”.", field="language"
            )
        if not self._is_trained(db):
            lack = "that run has not finished" if self.run else "it has no sites"
            raise UnavailableError(f"The project “{self.id}” is not trained: {lack}.")
        known = suggester(db, self.collection, default_scope(db, self.collection))
        found = known.of_text(text, options.limit, title)
        return [
            {
                "uri": _uri(one.heading),
                "label": one.heading.label,
                "score": one.score,
                "notation": None,
            }
            for one in found
            if one.score >= options.threshold
        ]

    def _is_trained(self, db: Db) -> bool:
        if self.run:
            return self.run.finished_at is not None
        return state.inputs_of(db, self.collection).sites > 0

    def _modified(self) -> datetime:
        learnt = state.path_of(self.collection, "survey.json")
        if learnt.exists():
            return datetime.fromtimestamp(learnt.stat().st_mtime, UTC)
        return self.collection.created_at.replace(tzinfo=UTC)


def _label_language(db: Db, collection: Collection) -> str:
    """With no list, headings come from LCSH."""
    return collection.language if count_headings(db, collection) else "en"


def _vocabulary(db: Db, collection: Collection) -> Json:
    return {
        "vocab_id": collection.slug,
        "languages": [_label_language(db, collection)],
        "size": count_headings(db, collection) or len(main_headings().labels),
        "loaded": True,
    }


def _uri(heading: Concept) -> str:
    """Clients need one for every heading. A local heading's stays the same while its label does."""
    return heading.uri or uuid.uuid5(uuid.NAMESPACE_URL, f"aboutness:{heading.label}").urn


def _project(db: Db, user: MaybeApiUser, project_id: str) -> Project:
    slug, _, number = project_id.partition("_")
    for collection in annif_collections(db, user):
        if collection.slug == slug:
            run = find_run(db, collection, number) if number else None
            return Project(project_id, collection, run)
    advice = "" if user else " A collection that is not open needs an API token."
    raise NotFoundError(f"There is no project “{project_id[:200]}”.{advice}")


ThisProject = Annotated[Project, Depends(_project)]


async def _asked(request: Request, _project: ThisProject) -> Asked:
    # As route parameters, an empty text would count as missing and one over 1 MB be refused.
    form = await request.form(max_files=0, max_part_size=FORM_LIMIT_MB * 2**20)
    try:
        return Asked.model_validate(dict(form))
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


@router.get("/")
def information() -> Json:
    return {"title": "Aboutness, answering as Annif's REST API", "version": __version__}


@router.get("/vocabs")
def list_vocabularies(db: Db, user: MaybeApiUser) -> Json:
    return {"vocabs": [_vocabulary(db, one) for one in annif_collections(db, user)]}


@router.get("/projects")
def list_projects(db: Db, user: MaybeApiUser) -> Json:
    projects = (Project(one.slug, one, None) for one in annif_collections(db, user))
    return {"projects": [project.described(db) for project in projects]}


@router.get("/projects/{project_id}")
def show_project(db: Db, project: ThisProject) -> Json:
    return project.described(db)


@router.post("/projects/{project_id}/suggest", dependencies=[WAIT])
def suggest(db: Db, project: ThisProject, asked: Annotated[Asked, Depends(_asked)]) -> Json:
    return {"results": project.results(db, asked.text, asked.metadata_title, asked)}


@router.post("/projects/{project_id}/suggest-batch", dependencies=[WAIT])
def suggest_batch(
    db: Db, project: ThisProject, batch: Batch, options: Annotated[Options, Query()]
) -> list[Json]:
    return [
        {
            "results": project.results(db, one.text, one.metadata.get("title", ""), options),
            "document_id": one.document_id,
        }
        for one in batch.documents
    ]


@router.post("/projects/{project_id}/learn")
def learn(_project: ThisProject) -> None:
    raise ForbiddenError("Aboutness learns from decisions on its own sites. Import them instead.")


@router.post("/detect-language")
def detect_language(db: Db, user: MaybeApiUser, asked: InSomeLanguage) -> Json:
    """Clients use it to choose a project. The language `null` stands for all the others."""
    if not (user or annif_collections(db, user)):
        raise NotSignedInError("No collection is open, so this needs an API token.")
    scores: dict[str | None, float] = dict(odds_of_codes(asked.text, asked.languages).items())
    scores[None] = max(1 - sum(scores.values()), 0)
    best_first = sorted(scores.items(), key=lambda pair: -pair[1])
    return {"results": [{"language": code, "score": score} for code, score in best_first]}
