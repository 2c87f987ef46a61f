"""Running ONNX graphs: search, caches and vocabularies."""
