"""Draws a game that has no geometry, such as one given as notation."""

from dataclasses import replace

from sprouts_scan.game.history import Game


def laid_out(game: Game) -> Game:
    """With a drawing on an imaginary sheet, unless it has a drawing already or has no position to draw."""
    if game.drawing or not game.position:
        return game
    # SciPy takes half a second to import, and a photographed game has no need of it.
    from sprouts_scan.layout.drawn import drawing_of

    drawing = drawing_of(game.position, game.labels)
    return replace(game, drawing=drawing, stages=drawing.stages())
