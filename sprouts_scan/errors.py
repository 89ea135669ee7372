"""The error that bad input raises."""


class InputError(Exception):
    """A file or a text cannot be used. `code` is for programs, `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def to_json(self) -> dict[str, object]:
        return {"format": 1, "error": {"code": self.code, "message": self.message}}
