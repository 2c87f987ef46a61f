"""A Llama or Qwen2 checkpoint as an ONNX graph, run inside Limner."""
