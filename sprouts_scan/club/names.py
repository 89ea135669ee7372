"""Players' names: which can be seen, and which are the same person's."""

import unicodedata

from sprouts_scan.errors import InputError

# Any full name, and still one line of a table.
MAX_NAME_LENGTH = 40
UNNAMED = ("Player 1", "Player 2")
"""What a match calls players who gave no names. They are different people at every table."""

# Letters and symbols by their category, but every font draws them as nothing.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"
# These would reverse the text that follows the name.
_REORDERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def checked_name(name: str) -> str:
    """With single spaces and composed accents. Raises `InputError` for what is no name."""
    plain = " ".join(unicodedata.normalize("NFC", name).split())
    if any(unicodedata.category(char) in ("Cc", "Cs") or char in _REORDERING for char in plain):
        raise InputError("bad_name", "A name cannot hold control characters.")
    if not any(map(_is_visible, plain)):
        raise InputError("bad_name", "A name needs at least one visible character.")
    if len(plain) > MAX_NAME_LENGTH:
        raise InputError("bad_name", f"A name has at most {MAX_NAME_LENGTH} characters.")
    return plain


def identity(name: str) -> str:
    """The same for names that differ only in capitals, spaces or what cannot be seen. Empty for nobody."""
    if name in UNNAMED:
        return ""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in folded if _is_visible(char) or _is_accent(char))


def told_apart(players: tuple[str, str]) -> tuple[str, str]:
    """Nobody plays against themselves, so of two equal names the second gets a number."""
    first, second = players
    if not first or (first != second and not identity(first) == identity(second) != ""):
        return players
    for number in (2, 3):
        numbered = f"{second[: MAX_NAME_LENGTH - 4].rstrip()} ({number})"
        if identity(numbered) != identity(first):
            break
    return first, numbered


def _is_visible(char: str) -> bool:
    # Unassigned characters count, since emoji are added faster than Python learns them.
    category = unicodedata.category(char)
    return (category[0] in "LNPS" or category == "Cn") and char not in _BLANKS


def _is_accent(char: str) -> bool:
    """Variation selectors and the grapheme joiner are marks too, but show nothing."""
    is_mark = unicodedata.category(char)[0] == "M"
    return is_mark and not any(word in unicodedata.name(char, "") for word in ("VARIATION", "JOINER"))
