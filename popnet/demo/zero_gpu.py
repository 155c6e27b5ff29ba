"""The endpoint that uses ZeroGPU, which starts no Space without one.

The page itself stays on the CPU, where it uses none of a visitor's two minutes of GPU a day.
"""

from collections.abc import Mapping

import spaces
from gradio.events import api

from popnet.demo.api import write_endpoint
from popnet.demo.limits import WRITING_QUEUE, choose
from popnet.lyricist import Lyricist

_GPU_SECONDS = 45


def add_gpu_api(models: Mapping[str, str], device: str = "cuda") -> None:
    """A model is loaded for each call, which runs in a process that ZeroGPU forks."""

    def load(model: str) -> Lyricist:
        return Lyricist.from_pretrained(choose(models, model), device=device)

    api(
        spaces.GPU(duration=_GPU_SECONDS)(write_endpoint(load)),
        api_name="write_on_gpu",
        api_description=(
            "As /write, with unquantised weights and the whole vocabulary, on your GPU quota."
        ),
        concurrency_id=WRITING_QUEUE,
    )
