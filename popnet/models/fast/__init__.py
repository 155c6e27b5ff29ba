"""The CPU path: each model as an ONNX graph with 8-bit weights, stepped without torch."""
