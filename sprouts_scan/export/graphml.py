"""A game as GraphML: a multigraph with places."""

import io
import json

import networkx
import numpy as np

from sprouts_scan.game import captions
from sprouts_scan.game.history import Game
from sprouts_scan.layout import laid_out
from sprouts_scan.maker import MAKER

_AXES = ("x", "y", "sheet_x", "sheet_y")


def graphml_file(game: Game) -> bytes:
    """The accepted position; for a game that was never accepted, the reading, with no moves."""
    game = laid_out(game)
    facts = {
        "source": MAKER,
        "verdict": game.verdict.value,
        "state": game.result.state.value,
        "winner": game.result.winner and game.result.winner.value,
        "resigned": game.resigned and game.resigned.value,
        "first_player": game.players and captions.as_text(game.players[0]),
        "second_player": game.players and captions.as_text(game.players[1]),
        "misere": game.misere,
        "starting_dots": game.starting_dots,
        "moves_played": len(game.moves) if game.drawing else None,
        "reconstructed": game.reconstructed,
        "description": " ".join(captions.description(game)),
    }
    graph = networkx.relabel_nodes(game.graph(), captions.as_text)
    graph.graph.update({name: fact for name, fact in facts.items() if fact is not None})
    for label, dot in graph.nodes(data=True):
        dot.update({axis: float(np.round(dot[axis], 1)) for axis in _AXES}, label=label)
    for *_, line in graph.edges(data=True):
        line["path"] = json.dumps(np.round(line["path"], 1).tolist())
    writer, file = networkx.GraphMLWriter(graph), io.BytesIO()
    # networkx writes Python's True and False, which are not XML Schema's booleans.
    booleans = {key.get("id") for key in writer.xml.iter("key") if key.get("attr.type") == "boolean"}
    for data in writer.xml.iter("data"):
        if data.get("key") in booleans:
            data.text = data.text.lower()
    writer.dump(file)
    return file.getvalue()
