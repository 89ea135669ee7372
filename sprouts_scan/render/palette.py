"""The colours of all pictures. The hues are Okabe and Ito's, which colour-blind people can tell apart."""

from sprouts_scan.rules.position import Player

INK = "#22272e"
GREY = "#5c6570"
PALE_GREY = "#d3d7dc"
WHITE = "#ffffff"
BLUE = "#0072b2"
ORANGE = "#d55e00"
GREEN = "#009e73"
AMBER = "#e69f00"
MAGENTA = "#b0246f"
PINK = "#cc79a7"
SKY = "#56b4e9"
YELLOW = "#f0e442"
# On a photo: a red that stands out from amber in lamplight, and a black that stands out from pencil.
VERMILION = "#d54600"
DARK = "#282d32"

PLAYER_COLOURS = {Player.FIRST: BLUE, Player.SECOND: ORANGE}


def bgr(colour: str) -> tuple[int, int, int]:
    """As OpenCV takes it."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return blue, green, red
