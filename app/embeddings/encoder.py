"""The sentence model, which turns a text into a vector of its meaning."""

import hashlib
import os
import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from app.batching import batches, usable_cores
from app.embeddings.model_files import damaged, model_file
from app.jobs.progress import Progress
from app.settings import settings
from app.vectors import unit

GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
MOST_TOKENS = 128  # as in all-MiniLM-L6-v2's training
MOST_CHARACTERS = 16 * MOST_TOKENS  # spares the tokeniser what would be cut off

_loaded: dict[str, "Encoder"] = {}
_loading = threading.Lock()


class Encoder:
    """A transformer in ONNX form, mean-pooled. Threads may share one."""

    def __init__(self, name: str, graph: Path, tokenizer: Path) -> None:
        # Its import would start reporting to Microsoft, before any call could turn that off.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text to each core is quicker than all cores to each
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has a class for its errors
            raise damaged(name, graph) from error
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        except Exception as error:
            raise damaged(name, tokenizer) from error
        self._truncation = Truncation(max_length=MOST_TOKENS)
        self._inputs = {one.name for one in self._session.get_inputs()}
        self.dimensions = self._run(self._tokens([""])).shape[1]

    @property
    def file_name(self) -> str:
        """Its name, as part of the name of a file of its vectors."""
        readable = re.sub(r"[^\w.-]+", "-", self.name).strip("-.")[-60:]
        return f"{readable}-{hashlib.sha256(self.name.encode()).hexdigest()[:8]}"

    @property
    def for_labels(self) -> "Encoder":
        """The model that reads a vocabulary which this one's vectors are to be looked up in."""
        return self

    def encode(self, texts: Sequence[str], together: int = 1) -> np.ndarray:
        """Texts × dimensions, at length 1.

        A quantised model rounds a batch as a whole, so only alone does a text always get the same
        vector. That costs a passage nothing. Short labels are quicker taken `together`.
        """
        tokens = self._tokens(texts)
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        alike = groupby(by_length, key=lambda row: len(tokens[row]))
        groups = [group for _, rows in alike for group in batches(rows, together)]
        vectors = np.zeros((len(texts), self.dimensions), np.float32)

        def fill(rows: list[int]) -> None:
            vectors[rows] = self._run([tokens[row] for row in rows])

        with ThreadPoolExecutor(_cores(), "encoder") as pool:
            list(pool.map(fill, groups))
        return vectors

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        plain = [text[:MOST_CHARACTERS].encode(errors="replace").decode() for text in texts]
        found = self._tokenizer.encode_batch(plain, padding=None, truncation=self._truncation)
        return [encoding.ids for encoding in found]

    def _run(self, tokens: list[list[int]]) -> np.ndarray:
        ids = np.array(tokens, np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return unit(states.mean(axis=1))


def encoder(progress: Progress | None = None) -> Encoder:
    """The operator's model, fetched at first use. Raises `ModelUnavailableError`."""
    name = settings().model
    with _loading:
        if name not in _loaded:
            graph = model_file(name, GRAPHS, progress)
            _loaded[name] = Encoder(name, graph, model_file(name, ["tokenizer.json"], progress))
        return _loaded[name]


_cores = cache(usable_cores)
