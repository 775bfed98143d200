"""A supervised hierarchical Dirichlet process: a count matrix and weighted pairs in, a model out.

Names load on first use, so that reading the settings or a model never waits for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from app.sampler.settings import PRESETS, Settings

if TYPE_CHECKING:
    from app.sampler.chain import Chain, train
    from app.sampler.guidance import Guidance, Renumbering
    from app.sampler.model import Model, Trace

__all__ = ["PRESETS", "Chain", "Guidance", "Model", "Renumbering", "Settings", "Trace", "train"]

_MODULES = {
    "Chain": "chain",
    "train": "chain",
    "Guidance": "guidance",
    "Renumbering": "guidance",
    "Model": "model",
    "Trace": "model",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
