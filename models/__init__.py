"""The trained network and the recipe that makes it."""

# The map network as it is before training. The smaller networks learn from what it proposes.
START = "start.onnx"
