"""Each export is opened by a reader that did not write it. The browser's turn is in test_replay.py."""

import io
import json
import re
from collections import Counter
from html.parser import HTMLParser
from xml.dom import minidom

import cv2
import networkx
import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import pdist

from sprouts_scan import InputError, Referee
from sprouts_scan.export.formats import MEDIA_TYPES
from sprouts_scan.notation import parse_game
from sprouts_scan.rules.embedding import embed
from sprouts_scan.rules.moves import same_position
from sprouts_scan.simulator.sequences import position_of
from tests.game.games import (
    blurred,
    board,
    exported,
    fouled,
    opening,
    opening_drawing,
    refereed,
    scanned,
    scanned_foul,
)

FIRST, SECOND = "#0072b2", "#d55e00"


def svg_parts(game):
    """The lines and dots of the drawing, without the key below it."""
    document = minidom.parseString(exported(game, ".svg"))
    paths = [path for path in document.getElementsByTagName("path") if path.hasAttribute("data-move")]
    lines = [np.array(re.findall(r"[-\d.]+", path.getAttribute("d")), float).reshape(-1, 2) for path in paths]
    circles = document.getElementsByTagName("circle")
    dots = np.array([[float(circle.getAttribute(name)) for name in ("cx", "cy")] for circle in circles])
    texts = [text.firstChild.data for text in document.getElementsByTagName("text")]
    return lines, [path.getAttribute("stroke") for path in paths], dots, texts


def words_in(game, suffix):
    data = exported(game, suffix)
    if suffix == ".png":
        return Image.open(io.BytesIO(data)).text["Description"].lower()
    if suffix == ".json":
        summary = json.loads(data)["summary"]
        return summary["verdict"] + " reconstructed" * summary["reconstructed"]
    if suffix == ".graphml":
        facts = networkx.read_graphml(io.BytesIO(data)).graph
        return facts["verdict"] + " reconstructed" * facts["reconstructed"]
    return re.sub(r"(?s)<style>.*</style>", "", data.decode()).lower()


@pytest.mark.parametrize("seed", range(3))
def test_svg_shows_the_game_as_it_lay_on_the_paper(seed):
    lines, colours, dots, texts = svg_parts(refereed(seed))
    truth = position_of(board(seed))
    stretch = pdist(dots) / pdist(board(seed).dots)
    assert stretch == pytest.approx(stretch.mean(), rel=0.01)
    curves = [(a, b, line) for (a, b), line in zip(truth.edges, lines, strict=True)]
    assert same_position(embed(dots, curves), truth)
    assert colours == ([FIRST, FIRST, SECOND, SECOND] * 4)[: len(lines)]
    assert texts[: len(dots)] == list("ABCDEFGHIJK")[: len(dots)]


def test_png_has_each_line_in_its_players_colour():
    lines, colours, _, _ = svg_parts(refereed(0))
    pixels = cv2.imdecode(np.frombuffer(exported(refereed(0), ".png"), np.uint8), cv2.IMREAD_COLOR_RGB)
    for line, colour in zip(lines, colours, strict=True):
        x, y = (2 * line[len(line) // 2]).astype(int)
        assert f"#{bytes(pixels[y, x]).hex()}" == colour


def test_a_foul_is_drawn_in_grey_and_ringed():
    lines, colours, circles, _ = svg_parts(fouled())
    assert colours[:4] == [FIRST, FIRST, SECOND, SECOND]
    assert len(lines) == 6 and not {FIRST, SECOND} & set(colours[4:])
    assert circles[0] == pytest.approx(lines[0].mean(axis=0), abs=1)


def test_graphml_keeps_places_and_parallel_edges():
    graph = networkx.read_graphml(io.BytesIO(exported(opening(), ".graphml")))
    assert Counter("".join(sorted(edge)) for edge in graph.edges()) == {"AD": 1, "BD": 1, "AE": 2}
    assert [graph.nodes["E"][name] for name in ("x", "y", "degree", "move")] == [120, 300, 2, 2]
    assert [json.loads(edge["path"]) for edge in graph["A"]["E"].values()] == [
        [[300, 300], [200, 200], [120, 300]],
        [[300, 300], [200, 400], [120, 300]],
    ]
    assert {edge["player"] for edge in graph["A"]["E"].values()} == {"second"}


@pytest.mark.parametrize("seed", range(3))
def test_notation_replays_to_the_same_position(seed):
    game, truth = parse_game(exported(refereed(seed), ".txt")), position_of(board(seed))
    assert same_position(game.positions[-1], truth)
    assert (game.result, game.reconstructed) == (truth.winner(), False)


def test_notation_of_the_worked_opening():
    assert exported(opening(), ".txt").decode().splitlines()[-1] == "3+ 1(4)2 1(5)1"
    assert parse_game(exported(scanned(opening_drawing(), misere=True), "TXT")).misere
    assert parse_game(exported(fouled(), ".txt")).illegal
    assert parse_game(exported(blurred(), ".txt")).unresolved


@pytest.mark.parametrize("suffix", MEDIA_TYPES)
def test_every_format_says_how_the_game_stands(suffix):
    games = [
        (opening(), set()),
        (scanned(opening_drawing()), {"reconstructed"}),
        (fouled(), {"illegal"}),
        (scanned_foul(), {"illegal"}),
        (blurred(), {"unresolved"}),
        (Referee(), {"unresolved"}),
    ]
    for game, marks in games:
        assert set(re.findall("reconstructed|illegal|unresolved", words_in(game, suffix))) == marks


def test_a_files_name_stays_text():
    referee = opening()
    referee.skip("x.jpg", InputError("empty_file", "</svg><img src=x> $title\x01\udce9\n1(9)9 is empty."))
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed(exported(referee, ".html").decode())
    assert "img" not in tags
    assert "<img" in " ".join(svg_parts(referee)[3])
    assert "<img" in networkx.read_graphml(io.BytesIO(exported(referee, ".graphml"))).graph["description"]
    assert len(parse_game(exported(referee, ".txt")).positions) == 3


def test_an_unknown_suffix_lists_the_known_ones():
    with pytest.raises(InputError, match=r"\.graphml.*not \.pdf"):
        exported(opening(), ".pdf")
