"""The sentence model for languages other than English, fetched when a collection first needs it."""

import hashlib
import threading
from pathlib import Path

from app.embeddings.encoder import Encoder
from app.embeddings.model_files import damaged, model_file
from app.files.storing import replacing
from app.jobs.progress import Progress
from app.settings import cache_folder, settings

ENGLISH = "en"

_loaded: dict[str, Encoder] = {}
_loading = threading.Lock()


def multilingual_encoder(progress: Progress | None = None) -> Encoder:
    """Raises `ModelUnavailableError`."""
    name = settings().multilingual_model
    with _loading:
        if name not in _loaded:
            tokenizer = model_file(name, ["tokenizer.json"], progress)
            _loaded[name] = Encoder(name, _graph(name, progress), tokenizer)
        return _loaded[name]


def _graph(name: str, progress: Progress | None) -> Path:
    path = (
        cache_folder("models", "graphs") / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.onnx"
    )
    if not path.exists():
        from safetensors import SafetensorError

        from app.embeddings.bert_graph import bert_graph

        config = model_file(name, ["config.json"], progress)
        weights = model_file(name, ["model.safetensors"], progress)
        try:
            graph = bert_graph(config, weights)
        except (SafetensorError, KeyError, ValueError) as error:
            raise damaged(name, weights) from error
        with replacing(path) as stream:
            stream.write(graph)
    return path
