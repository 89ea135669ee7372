"""From text, as people type or save it, to written games."""

import codecs
import re
import unicodedata

from sprouts_scan.errors import InputError, wrong_type
from sprouts_scan.notation.players import NAMES, RESIGNATION, player_called, two_names
from sprouts_scan.notation.written import RESULT_MARKS, WrittenGame, WrittenMove, move_error
from sprouts_scan.rules.position import Player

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
    rf"!?({_NUMBER}){_GAP}\({_GAP}({_NUMBER}){_GAP}(?:@\s*({_NUMBER}){_GAP})?\){_GAP}({_NUMBER})(?!\s*\(\s*[0-9])[!?]*"
    rf"(?:{_GAP}\[([^][()]*)\][!?]*|(?!{_GAP}\[))"
)
_RESULT = re.compile(r"II?\b", re.IGNORECASE)
_WINNERS = {mark: player for player, mark in RESULT_MARKS.items()}
_FILLER = re.compile(
    r"""(?:(?m:^```[a-z]*$)|[\s,;."'`]|!?\?[!?]*|\([!?]{1,2}\)|[0-9]+[.:)](?=\s*[0-9]+\s*\())*"""
)
"""Punctuation between moves, a chat message's code fence, `?` marks, and move numbers such as `3.`."""
_APPRAISAL = re.compile(r"[!?]*\?[!?]*")
"""As in chess: `?`, `??`, `?!` or `!?`. A `!` in one is not the notation's own mark."""
_LIST_ITEM = re.compile(rf"({_NUMBER})(?:-({_NUMBER}))?")


def read_games(source: str | bytes) -> list[WrittenGame]:
    """A comment belongs to the game on its own line, or else to the next one, or else to the last."""
    if not isinstance(source, str | bytes):
        raise wrong_type("Notation", "text, or the bytes of a file", source)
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
    """Add one header, pair of names, move or result to the games, and return where it ends."""
    if header := _HEADER.match(text, at):
        if not 1 <= int(header[1]) <= MAX_STARTING_DOTS:
            problem = f"a game starts from 1 to {MAX_STARTING_DOTS} dots, not {header[1]}."
            raise InputError("bad_notation", f"Line {line}: {problem}")
        games.append(WrittenGame(int(header[1]), header[2] == "-", line))
        return header.end()

    found = f'"{text[at : at + _QUOTED_LENGTH].split()[0]}"'
    if games and (after := _read_ending(text, at, line, games[-1])):
        return after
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
        game.moves.append(
            WrittenMove(int(start), int(new), int(end), region, dots, "!" in _APPRAISAL.sub("", move[0]))
        )
        return move.end()
    names = None if game.moves or game.players else NAMES.match(text, at)
    if names and (players := two_names(names["bracketed"] or names["bare"])):
        game.players = players
        return names.end()
    raise move_error(number, f"{found} on line {line}", "a move looks like 1(4)2, 1(5)1[3] or 1(6@3)2.")


def _read_ending(text: str, at: int, line: int, game: WrittenGame) -> int | None:
    """Add a result mark or a resignation, if one stands here, and return where it ends."""
    mark, resignation = _RESULT.match(text, at), RESIGNATION.match(text, at)
    who = resignation["who"] if resignation else None
    loser = player_called(who, game.players) if who else None
    if resignation and (loser or not who):
        end, winner = resignation.end(), loser.other if loser else game.result
        # With nothing else to go by, it is the player to move who resigns.
        winner = winner or Player.of_move(len(game.moves) + 1).other
    elif mark:
        end, winner = mark.end(), _WINNERS[mark[0].upper()]
    elif resignation and (game.moves or game.players):
        problem = f'it is unclear who "{who}" is. Put the names after the header, or write "I resigns".'
        raise InputError("bad_notation", f"Line {line}: {problem}")
    else:
        return None
    if game.result not in (None, winner):
        raise InputError("bad_notation", f"Line {line}: the game is given two different winners.")
    game.result = winner
    return end


def _read_list(text: str) -> frozenset[int] | None:
    dots: set[int] = set()
    for item in "-".join(part.strip() for part in re.sub("[,;!]", " ", text).split("-")).split():
        span = _LIST_ITEM.fullmatch(item)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= _MAX_DOT:
            return None
        dots.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return frozenset(dots)
