"""The trained network and the recipe that makes it."""

# The map network as it is before training. The patch network learns from what it proposes.
START = "start.onnx"
