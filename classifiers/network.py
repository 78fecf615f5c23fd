"""DINOv2's published weights as an ONNX graph, so that the main job needs no PyTorch."""

from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file

# Of twelve. The last two cost time and tell kinds apart no better.
_LAYERS = 10


def build_network(template: str, weights: Path, target: Path) -> None:
    start, layer, end = template.split("# ---\n")
    layers = (layer.replace("@next", str(n + 1)).replace("@", str(n)) for n in range(_LAYERS))
    model = onnx.parser.parse_model(start + "".join(layers) + end)
    used = {name for node in model.graph.node for name in node.input}
    for name, values in load_file(weights).items():
        key = name.removeprefix("encoder.").replace("attention.", "").replace(".", "_")
        if key in used:
            # PyTorch keeps a linear layer's matrix as (outputs, inputs).
            matrix = np.ascontiguousarray(values.T) if values.ndim == 2 else values
            model.graph.initializer.append(onnx.numpy_helper.from_array(matrix, key))
    onnx.save(model, target)
