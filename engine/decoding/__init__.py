"""Running ONNX graphs: search, caches and vocabularies."""

import os

# Unless this is set before it loads, ONNX Runtime stores a device identifier and sends usage events to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
