"""The one kind of error that Plugbay raises on purpose."""


class PlugbayError(Exception):
    """What failed, why, and what to do next.

    `code` is stable and meant for programs. `verbatim` marks a message that Muse documents:
    scripts may compare it, so its cause and hint are shown only to people and in JSON.
    """

    def __init__(
        self,
        code: str,
        message: str,
        *,
        cause: str | None = None,
        hint: str | None = None,
        verbatim: bool = False,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.cause = cause
        self.hint = hint
        self.verbatim = verbatim

    def __reduce__(self) -> tuple[object, ...]:
        """Lets it cross between processes, though each subclass takes other arguments."""
        return Exception.__new__, (type(self), *self.args), self.__dict__
