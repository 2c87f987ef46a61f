"""A language model that a llama.cpp, Ollama or OpenAI-compatible server runs."""
