"""How near a page is in meaning to its site, and to each kind of page that takes a site's place.

A kind is described once, in English. The sentence model knows it in other words and languages.
"""

import logging
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from app.collections.models import Collection
from app.embeddings.encoder import encoder
from app.embeddings.model_files import ModelUnavailableError
from app.embeddings.multilingual import ENGLISH, multilingual_encoder
from app.embeddings.passages import passage, spread
from app.embeddings.store import VectorStore
from app.jobs.progress import Progress
from app.sites.cleaning.prose import count_words
from app.sites.models import Lapse
from app.vectors import unit

log = logging.getLogger(__name__)

KINDS = {
    Lapse.MISSING: (
        "Page not found. Sorry, the page you are looking for does not exist or has been moved.",
        "Error. Access to this page is denied. The server is unavailable, please try again later.",
        "This website is under construction or down for maintenance. Please come back soon.",
    ),
    Lapse.PARKED: (
        "This domain name is for sale. Buy this domain or make an offer to its owner.",
        "Get this name: see its price or bid. Our broker makes the payment and transfer safe.",
        "This domain has expired and is parked by its registrar. Related searches and links.",
        "This web hosting account has been suspended. Default page of the web server.",
    ),
    Lapse.SPAM: (
        "Best online casino: play slots, poker and sports betting, win the jackpot, get a bonus.",
        "Buy cheap pills online without a prescription: viagra, weight loss, discount pharmacy.",
        "Get a fast payday loan online, or make money trading bitcoin and forex. Apply now.",
        "Free porn videos, sex cams, escorts and adult dating.",
        "Cheap replica handbags, watches and shoes outlet. Big sale, free shipping, order now.",
        "Cheap essay writing service. Order your paper from our professional writers.",
    ),
}
WORDS_A_PAGE = 200


class Meaning:
    """In one model's terms. Without the model there are no vectors, and the signs decide alone."""

    def __init__(self, collection: Collection, language: str, progress: Progress) -> None:
        self._collection, self._language, self._progress = collection, language, progress

    @cached_property
    def _store(self) -> VectorStore | None:
        load = encoder if self._language == ENGLISH else multilingual_encoder
        try:
            return VectorStore(self._collection, load(self._progress))
        except ModelUnavailableError as error:
            log.warning("Captures are judged by their signs alone. %s", error)
            return None

    def of(self, texts: Sequence[str]) -> np.ndarray | None:
        """The mean of these pages' passages."""
        if self._store is None:
            return None
        cuts = [(text, cut) for text in texts for cut in spread([count_words(text)], WORDS_A_PAGE)]
        passages = [passage(text, part, parts) for text, (_, part, parts) in cuts]
        return unit(self._store.vectors(passages).sum(axis=0))

    def likeness(self, vector: np.ndarray) -> dict[Lapse, float]:
        return {kind: float((own @ vector).max()) for kind, own in self._kinds.items()}

    @cached_property
    def _kinds(self) -> dict[Lapse, np.ndarray]:
        assert self._store
        return {kind: self._store.vectors(texts) for kind, texts in KINDS.items()}
