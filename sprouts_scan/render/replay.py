"""One self-contained page that replays a game move by move."""

from dataclasses import replace
from html import escape
from importlib.resources import files
from string import Template

from sprouts_scan.game import captions, sentences
from sprouts_scan.game.degrees import DegreeRow, degree_record, degree_table
from sprouts_scan.game.history import Game
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.layout import laid_out
from sprouts_scan.maker import MAKER
from sprouts_scan.render.clean import clean_drawing, key_of
from sprouts_scan.render.svg import svg_markup

_RULINGS = "<details><summary>Every ruling</summary><ul>{}</ul></details>"


def replay_file(game: Game) -> bytes:
    """Without its script the page still shows the last position and the whole degree record."""
    game = laid_out(game)
    scene, rows, title = clean_drawing(game), degree_record(game), captions.title(game)
    standing = " ".join(captions.standing(game))
    steps = [_step(row, game) for row in rows]
    if game.verdict is not Verdict.LEGAL or game.resigned:
        steps.append(standing)
    rulings = [
        f"Photo {number}: {' '.join(sentences.describe_ruling(ruling))}"
        for number, ruling in enumerate(game.rulings, 1)
    ]
    template = Template((files(__package__) / "replay.html").read_text("utf-8"))
    return template.substitute(
        maker=MAKER,
        title=escape(title),
        players=_each("p", captions.who_played(game.players)),
        verdict=game.verdict,
        standing=escape(standing),
        caveats=_each("p", captions.caveats(game)),
        drawing=svg_markup(replace(scene, title=title, description=standing)) if scene.shapes else "",
        key="".join(f'<li style="--colour: {c}">{name}</li>' for name, c in key_of(scene).items()),
        steps=_each("li", steps),
        degrees=_table(rows) if rows else "<p>No position was accepted.</p>",
        rulings=_RULINGS.format(_each("li", rulings)) if rulings else "",
    ).encode()


def _step(row: DegreeRow, game: Game) -> str:
    made = sentences.describe_move(row.move) if row.move else "The start."
    if row.reconstructed:
        made = f"Reconstructed. {made}"
    if row.to_move:
        return f"{made} The {row.to_move} player is to move."
    winner = game.result.winner
    return f"{made} No move is left{f': the {winner} player wins' if winner else ''}."


def _table(rows: list[DegreeRow]) -> str:
    headings, *cells = degree_table(rows)
    body = "\n".join(f"<tr>{_each('td', row)}</tr>" for row in cells)
    note = "<caption>* reconstructed</caption>" * any(row.reconstructed for row in rows)
    return f"<table>{note}<thead><tr>{_each('th', headings)}</tr></thead>\n<tbody>{body}</tbody></table>"


def _each(tag: str, texts: list[str]) -> str:
    return "".join(f"<{tag}>{escape(captions.as_text(text))}</{tag}>" for text in texts)
