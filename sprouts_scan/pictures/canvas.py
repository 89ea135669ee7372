"""The colours of the stage pictures, as OpenCV takes them."""

from sprouts_scan.render import palette

AMBER, BLUE, GREEN, VERMILION, WHITE = map(
    palette.bgr, (palette.AMBER, palette.BLUE, palette.GREEN, palette.VERMILION, palette.WHITE)
)
