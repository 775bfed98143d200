"""Finds a model's files: in a folder, or by name on the Hugging Face Hub, which is asked once."""

import hashlib
import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from app.errors import UnavailableError
from app.jobs.progress import Progress
from app.settings import cache_folder


class ModelUnavailableError(UnavailableError):
    def __init__(self, model: str, cause: str) -> None:
        super().__init__(f"The language model “{model}” could not be had: {cause}")


def model_file(model: str, names: Sequence[str], progress: Progress | None = None) -> Path:
    """The first of `names` that the model has. Only the model's name leaves the machine."""
    if _is_folder(model):
        for name in names:
            if (path := Path(model, name).expanduser()).is_file():
                return path
        raise ModelUnavailableError(model, f"that folder has no {names[0]}.")

    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    store = cache_folder("models")
    try:
        for name in names:
            if isinstance(kept := try_to_load_from_cache(model, name, store), str):
                return _checked(model, Path(kept))
        bar = _progress_bar(progress or Progress())
        for name in names:
            with suppress(errors.RemoteEntryNotFoundError):
                fetched = hf_hub_download(model, name, cache_dir=store, tqdm_class=bar)
                return _checked(model, Path(fetched))
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ModelUnavailableError(model, "no public model or folder has that name.") from error
    except (OSError, errors.HTTPError) as error:
        raise ModelUnavailableError(model, "the download from huggingface.co failed.") from error
    raise ModelUnavailableError(model, f"it has no {names[0]}.")


def _checked(model: str, path: Path) -> Path:
    """Damaged weights would load unnoticed. The hub names a large file after its SHA-256."""
    if len(expected := path.resolve().name) == 64:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise damaged(model, path)
    return path


def damaged(model: str, path: Path) -> ModelUnavailableError:
    """A damaged download is thrown away, so that the next try fetches it again."""
    if not _is_folder(model):
        path.resolve().unlink(missing_ok=True)
        path.unlink(missing_ok=True)
    return ModelUnavailableError(model, f"its {path.name} is damaged.")


def _is_folder(model: str) -> bool:
    return model.startswith(("/", ".", "~"))


def _progress_bar(progress: Progress) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *_: object, total: int | None = None, **__: object) -> None:
            super().__init__(total=total, file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            progress.update("Fetching the language model", self.n, self.total or 0)

    return Bar
