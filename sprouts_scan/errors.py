"""The errors that bad input raises."""

import re

# Libraries written in C report a failed allocation in their own words, under any type of error.
_NO_MEMORY = re.compile(r"out of memory|insufficient memory|bad.alloc|(failed to|cannot) allocate", re.I)


class InputError(Exception):
    """A file or a text cannot be used. `code` is for programs, `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def to_json(self) -> dict[str, object]:
        """The `Error` of `game.schema`. It imports nothing, since it must also work when memory has run out."""
        return {"format": 1, "error": {"code": self.code, "message": self.message}}


def wrong_type(name: str, expected: str, given: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(given).__name__}.")


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or bool(_NO_MEMORY.search(str(error)))


def out_of_memory(name: str = "the photo") -> InputError:
    message = f"There is not enough memory to read {name}. Close other programs, or send a smaller copy."
    return InputError("out_of_memory", message)
