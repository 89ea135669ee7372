"""Pictures: one scene type, painted as SVG, as PNG, over a photo, or in a replay."""
