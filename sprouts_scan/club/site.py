"""The club's site: the standings and a replay of every game, as files that need no server and no network."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from html import escape
from importlib.resources import files
from string import Template

import cv2

from sprouts_scan.club.results import NOBODY, GameResult, Origin, standings
from sprouts_scan.club.table import table_file
from sprouts_scan.game.captions import as_text
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.game.sentences import counted
from sprouts_scan.maker import MAKER
from sprouts_scan.render.replay import replay_file
from sprouts_scan.render.results import thumbnail_of
from sprouts_scan.rules.position import Player
from sprouts_scan.sources.photo import Photo
from sprouts_scan.vision.resampling import resized

INDEX = "index.html"
SITE_FILE = re.compile(r"index\.html|results\.csv|game-[0-9]+\.(html|svg|jpg)")
# Enough to read a pencil line on a whole page.
PHOTO_SIDE_PX = 1600
PHOTO_QUALITY = 80


@dataclass(frozen=True)
class Published:
    game: Game
    origin: Origin
    photo: Photo | None = None


def site_files(title: str, games: Iterable[Published]) -> Iterator[tuple[str, bytes]]:
    """Names and contents. Each game is asked for when the last is written, so any number fit in memory."""
    results, cards = [], []
    for one in games:
        result = GameResult.of(one.game, replace(one.origin, photo=""))
        if result.is_unplayed:
            continue
        results.append(result)
        stem = f"game-{len(results)}"
        shown = tuple(name or "?" for name in result.players)
        game = replace(one.game, players=None if result.players == NOBODY else (shown[0], shown[1]))
        yield f"{stem}.html", replay_file(game)
        yield f"{stem}.svg", thumbnail_of(game)
        if one.photo:
            yield f"{stem}.jpg", _jpeg(one.photo)
        cards.append(_card(result, stem, has_photo=one.photo is not None))
    yield "results.csv", table_file(results)
    yield INDEX, _index(title, results, cards)


def _jpeg(photo: Photo) -> bytes:
    """From the pixels alone, so it has no metadata."""
    pixels = resized(photo.pixels, min(1, PHOTO_SIDE_PX / max(photo.pixels.shape)))
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, PHOTO_QUALITY])[1].tobytes()


def _index(title: str, results: list[GameResult], cards: list[str]) -> bytes:
    rows = [
        f"<tr><td>{one.rank}</td><th>{_name(one.name)}</th><td>{one.won}</td><td>{one.lost}</td></tr>"
        for one in standings(results)
    ]
    decided = sum(result.winner is not None for result in results)
    template = Template((files(__package__) / "site.html").read_text("utf-8"))
    return template.substitute(
        maker=MAKER,
        title=escape(as_text(title)),
        summary=f"{counted(len(results), 'game')} of Sprouts, {decided} with a winner.",
        standings="\n".join(rows) or '<tr><td colspan="4">No game has both a winner and a name.</td></tr>',
        games="\n".join(cards),
    ).encode()


def _card(result: GameResult, stem: str, *, has_photo: bool) -> str:
    players = "".join(
        f'<li class="{player}">{_name(name or f"{player.capitalize()} player")}'
        f"{' <b>won</b>' * (player is result.winner)}</li>"
        for player, name in zip(Player, result.players, strict=True)
    )
    facts = [
        result.origin.title,
        "" if result.moves is None else counted(result.moves, "move"),
        "misère" * result.misere,
        "" if result.winner else "not finished" if result.verdict is Verdict.LEGAL else result.verdict,
        f'<a href="{stem}.jpg">photo</a>' * has_photo,
    ]
    return (
        f'<article><a href="{stem}.html"><img src="{stem}.svg" alt="Replay" loading="lazy">'
        f"<ul>{players}</ul></a><p>{' · '.join(filter(None, facts))}</p></article>"
    )


def _name(name: str) -> str:
    return f"<bdi>{escape(as_text(name))}</bdi>"
