"""The failures that a user can understand and mend. Each front shows their message as it is."""


class AboutnessError(Exception):
    """Its message is a sentence for the user. `field` names the form field at fault, if any."""

    status = 400

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class InputError(AboutnessError):
    """A file, a field or an argument is not what it has to be."""


class NotSignedInError(AboutnessError):
    status = 401


class ForbiddenError(AboutnessError):
    status = 403


class NotFoundError(AboutnessError):
    status = 404


class ConflictError(AboutnessError):
    """The request is well formed, but things are not, or no longer, in the state it needs."""

    status = 409


class LimitError(AboutnessError):
    """Input past a stated limit of size or nesting."""

    status = 413


class BusyError(AboutnessError):
    """Input past a stated limit of rate."""

    status = 429


class UnavailableError(AboutnessError):
    """Something we depend on has failed: an outside service, the disk, a stored file."""

    status = 503
