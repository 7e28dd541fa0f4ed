"""Write a chart parser as ONNX graphs, from its config and its weights. This needs no torch."""
