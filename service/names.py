"""Names as clients send them."""

from typing import Annotated

from pydantic import AfterValidator, Field

from sprouts_scan.club.names import MAX_NAME_LENGTH, checked_name, told_apart
from sprouts_scan.errors import InputError


def _checked(name: str) -> str:
    try:
        return checked_name(name)
    except InputError as error:
        raise ValueError(error.message.removesuffix(".")) from None


_Text = Annotated[str, Field(max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
Name = Annotated[_Text, Field(min_length=1), AfterValidator(_checked)]
Players = Annotated[tuple[Name, Name], AfterValidator(told_apart)]
_NameOrNone = Annotated[_Text, AfterValidator(lambda name: name and _checked(name))]
PlayersSoFar = Annotated[tuple[_NameOrNone, _NameOrNone], AfterValidator(told_apart)]
