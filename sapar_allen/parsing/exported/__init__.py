"""The back end for an exported chart parser: numpy, tokenizers and ONNX Runtime, and no torch."""
