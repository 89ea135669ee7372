"""Small simulated films. Each is made once, since that takes seconds."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from sprouts_scan.simulator.filming import Film, write_video
from sprouts_scan.simulator.sequences import SimulatedGame, position_of

FPS = 6
SIZE_PX = (800, 600)


@cache
def _folder():
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp())
    return Path(folder)


@cache
def filmed(*manners, fouls=(), hand_held=False, seed=3):
    """A two-dot game, and its MP4 file. Moves beyond the `manners` are plain."""
    game = SimulatedGame(seed, "tidy", 2, SIZE_PX)
    film = Film(game, hand_held=hand_held, fouls=fouls, manners=[*manners, *["plain"] * 5], fps=FPS)
    path = Path(tempfile.mkdtemp(dir=_folder())) / "game.mp4"
    write_video(path, film.frames(), FPS)
    return film, path


def plain_game():
    return filmed()


def game_with_a_foul():
    return filmed("dot later", "plain", "no pause", fouls=("crossing",))


def winner_of(film):
    return position_of(film.acting.spans[-1].moment.board).winner(misere=False)
