"""One self-contained page that replays a game move by move."""

from html import escape
from importlib.resources import files
from string import Template

from sprouts_scan import sentences
from sprouts_scan.export import captions
from sprouts_scan.export.clean import clean_figure, key_of
from sprouts_scan.export.degrees import DegreeRow, degree_rows, degree_table
from sprouts_scan.export.figure import Page
from sprouts_scan.export.history import History
from sprouts_scan.export.svg import svg_markup
from sprouts_scan.game.ruling import Verdict
from sprouts_scan.maker import MAKER

_RULINGS = "<details><summary>Every ruling</summary><ul>{}</ul></details>"


def replay_file(history: History) -> bytes:
    """Without its script the page still shows the last position and the whole degree record."""
    figure, rows, title = clean_figure(history), degree_rows(history), captions.title(history)
    standing = " ".join(captions.standing(history))
    steps = [_step(row, history) for row in rows]
    if history.verdict is not Verdict.LEGAL or history.resigned:
        steps.append(standing)
    rulings = [
        f"Photo {number}: {' '.join(sentences.describe_ruling(ruling))}"
        for number, ruling in enumerate(history.rulings, 1)
    ]
    template = Template((files(__package__) / "replay.html").read_text("utf-8"))
    return template.substitute(
        maker=MAKER,
        title=escape(title),
        players=_each("p", captions.who_played(history.players)),
        verdict=history.verdict,
        standing=escape(standing),
        caveats=_each("p", captions.caveats(history)),
        drawing=svg_markup(Page(title, standing, (((0, 0), figure),))) if figure.shapes else "",
        key="".join(f'<li style="--colour: {c}">{name}</li>' for name, c in key_of(figure).items()),
        steps=_each("li", steps),
        degrees=_table(rows) if rows else "<p>No position was accepted.</p>",
        rulings=_RULINGS.format(_each("li", rulings)) if rulings else "",
    ).encode()


def _step(row: DegreeRow, history: History) -> str:
    made = sentences.describe_move(row.move) if row.move else "The start."
    if row.reconstructed:
        made = f"Reconstructed. {made}"
    if row.to_move:
        return f"{made} The {row.to_move} player is to move."
    winner = history.result.winner
    return f"{made} No move is left{f': the {winner} player wins' if winner else ''}."


def _table(rows: list[DegreeRow]) -> str:
    headings, *cells = degree_table(rows)
    body = "\n".join(f"<tr>{_each('td', row)}</tr>" for row in cells)
    note = "<caption>* reconstructed</caption>" * any(row.reconstructed for row in rows)
    return f"<table>{note}<thead><tr>{_each('th', headings)}</tr></thead>\n<tbody>{body}</tbody></table>"


def _each(tag: str, texts: list[str]) -> str:
    return "".join(f"<{tag}>{escape(captions.as_text(text))}</{tag}>" for text in texts)
