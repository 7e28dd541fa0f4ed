"""An archive's graphs on ONNX Runtime: filled with weights, rounded, and run."""
