"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

# numba checks a cached kernel against its own file alone, and would miss a changed helper.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:8]
# Without numba's runtime a kernel cannot allocate, and pays for no reference counts.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


class _QuickCache(FunctionCache):
    """numba's own first loads the whole compiler, which takes a second and is not needed."""

    def load_overload(self, sig: object, target_context: object) -> object:
        return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first call. numba caches beside the source, or else in the user's cache."""
    function.__qualname__ += f"_{_EDITION}"
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # neither place can be written
        compiled._cache = _QuickCache(function)
    return compiled


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """A step of a kernel, which costs no call."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**options)(function)


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """A step written in LLVM's own code. Callers leave out its first parameter."""
    return numba.extending.intrinsic(function)
