"""The endpoint that uses ZeroGPU, which starts no Space without one.

The page itself stays on the CPU, where it uses none of a visitor's two minutes of GPU a day.
"""

from collections.abc import Iterator, Mapping

import spaces
from gradio.events import api

from popnet.demo.api import Json, read_options
from popnet.demo.limits import WRITING_QUEUE, choose, shown_to_visitor
from popnet.demo.streams import paced
from popnet.lyricist import Lyricist

_GPU_SECONDS = 45


def add_gpu_api(models: Mapping[str, str], device: str = "cuda") -> None:
    """A model is loaded for each call, which runs in a process that ZeroGPU forks."""

    def write_on_gpu(
        title: str,
        task: str = "song",
        model: str = "gpt2",
        seed: int | None = None,
        options: Json | None = None,
    ) -> Iterator[Json]:
        """As /write, with unquantised weights and the whole vocabulary, on your GPU quota."""
        with shown_to_visitor():
            asked = read_options(options, task=task, seed=seed)
            lyricist = Lyricist.from_pretrained(choose(models, model), device=device)
            for draft in paced(lyricist.stream(title, **asked)):
                yield draft.as_json()

    api(spaces.GPU(duration=_GPU_SECONDS)(write_on_gpu), concurrency_id=WRITING_QUEUE)
