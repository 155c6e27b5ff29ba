"""Open a graph in ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

from popnet.cores import allowed_cores

# Long enough to span the sampling between two steps. Any longer, and a model that has finished
# its step holds a core that the next model on the page needs.
_SPIN_MICROSECONDS = 600


def open_session(path: Path) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = allowed_cores()
    options.add_session_config_entry("session.intra_op.spin_duration_us", str(_SPIN_MICROSECONDS))
    # The graphs are written already fused.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
