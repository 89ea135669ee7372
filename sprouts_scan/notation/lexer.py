"""From text, as people type or save it, to written games."""

import codecs
import re
import unicodedata

from sprouts_scan.errors import InputError
from sprouts_scan.notation.written import RESULT_MARKS, WrittenGame, WrittenMove, move_error

MAX_STARTING_DOTS = 200
"""Several times the largest tournament game, and still replayed in seconds."""

MAX_TEXT_LENGTH = 1_000_000
"""Characters or bytes: thousands of games, so anything longer is some other kind of file."""

_MAX_DOT = 4 * MAX_STARTING_DOTS
"""A game from n dots has fewer than 4n."""

_QUOTED_LENGTH = 24
"""Characters of unreadable text to show in an error."""

_NUMBER = r"[0-9]{1,9}(?![0-9])"
_GAP = r"[\s!]*"
_HEADER = re.compile(rf"({_NUMBER})[ \t]*([+-])")
_MOVE = re.compile(
    rf"!?({_NUMBER}){_GAP}\({_GAP}({_NUMBER}){_GAP}(?:@\s*({_NUMBER}){_GAP})?\){_GAP}({_NUMBER})(?!\s*\()!*"
    rf"(?:{_GAP}\[([^][()]*)\]!*|(?!{_GAP}\[))"
)
_RESULT = re.compile(r"II?\b", re.IGNORECASE)
_FILLER = re.compile(r"""(?:(?m:^```[a-z]*$)|[\s,;."'`]|[0-9]+[.:)](?=\s*[0-9]+\s*\())*""")
"""Punctuation between moves, a chat message's code fence, and move numbers such as `3.`."""
_LIST_ITEM = re.compile(rf"({_NUMBER})(?:-({_NUMBER}))?")


def read_games(source: str | bytes) -> list[WrittenGame]:
    """A comment belongs to the game on its own line, or else to the next one, or else to the last."""
    if len(source) > MAX_TEXT_LENGTH:
        raise InputError("too_large", f"The text is longer than {MAX_TEXT_LENGTH:,} characters.")
    lines = [line.partition("#") for line in _decode(source).splitlines()]
    text = "\n".join(_plain(moves) for moves, _, _ in lines)
    games: list[WrittenGame] = []
    last_lines: list[int] = []
    at, line = 0, 1
    while (start := _skip_filler(text, at)) < len(text):
        line += text.count("\n", at, start)
        at = _read_item(text, start, line, games)
        line += text.count("\n", start, at)
        last_lines[len(games) - 1 :] = [line]
    if not games:
        raise InputError("bad_notation", 'The text holds no game. One looks like "3+ 1(4)2 1(5)1[3]".')

    index = 0
    for line, (_, _, comment) in enumerate(lines, 1):
        while index + 1 < len(games) and last_lines[index] < line:
            index += 1
        if comment.strip():
            games[index].comments.append(" ".join(comment.split()))
    return games


def _decode(source: str | bytes) -> str:
    if isinstance(source, str):
        return source
    if source.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return source.decode("utf-32", errors="replace")
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return source.decode("utf-16", errors="replace")
    if b"\0" in source[:2]:
        return source.decode("utf-16-le" if source[0] else "utf-16-be", errors="replace")
    try:
        return source.decode("utf-8")
    except UnicodeDecodeError:
        return source.decode("cp1252", errors="replace")


def _plain(text: str) -> str:
    """Undo what editors and keyboards do: wide forms, dashes, curly quotes and invisible marks."""
    if text.isascii() and text.isprintable():
        return text
    stand_ins = {"Pd": "-", "Pi": '"', "Pf": '"', "Cf": "", "Cc": " "}
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    return "".join(stand_ins.get(unicodedata.category(char), char) for char in text)


def _skip_filler(text: str, at: int) -> int:
    filler = _FILLER.match(text, at)
    return filler.end() if filler else at


def _read_item(text: str, at: int, line: int, games: list[WrittenGame]) -> int:
    """Add one header, move or result to the games, and return where it ends."""
    if header := _HEADER.match(text, at):
        if not 1 <= int(header[1]) <= MAX_STARTING_DOTS:
            problem = f"a game starts from 1 to {MAX_STARTING_DOTS} dots, not {header[1]}."
            raise InputError("bad_notation", f"Line {line}: {problem}")
        games.append(WrittenGame(int(header[1]), header[2] == "-", line))
        return header.end()

    found = f'"{text[at : at + _QUOTED_LENGTH].split()[0]}"'
    if not games or games[-1].result:
        raise InputError(
            "bad_notation",
            f"Line {line}: found {found} where a game should begin with its number of dots and + or -, "
            'such as "3+". Put # before a title or a remark.',
        )
    game = games[-1]
    number = len(game.moves) + 1
    if move := _MOVE.match(text, at):
        start, new, reaches, end, listed = move.groups()
        dots = _read_list(listed or "")
        if dots is None:
            problem = "the list must hold dots of the game, as in [5,7,10-12]."
            raise move_error(number, " ".join(move[0].split()), problem)
        region = int(reaches) if reaches else None
        game.moves.append(WrittenMove(int(start), int(new), int(end), region, dots, "!" in move[0]))
        return move.end()
    if result := _RESULT.match(text, at):
        game.result = next(player for player, mark in RESULT_MARKS.items() if mark == result[0].upper())
        return result.end()
    raise move_error(number, f"{found} on line {line}", "a move looks like 1(4)2, 1(5)1[3] or 1(6@3)2.")


def _read_list(text: str) -> frozenset[int] | None:
    dots: set[int] = set()
    for item in "-".join(part.strip() for part in re.sub("[,;!]", " ", text).split("-")).split():
        span = _LIST_ITEM.fullmatch(item)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= _MAX_DOT:
            return None
        dots.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return frozenset(dots)
