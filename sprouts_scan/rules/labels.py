"""The names of dots."""


def label_of(index: int) -> str:
    """A to Z, then AA, AB and so on."""
    earlier, letter = divmod(index, 26)
    return (label_of(earlier - 1) if earlier else "") + chr(ord("A") + letter)
