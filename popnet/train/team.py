"""Keep several processes in step, so that none waits for ever on one that has stopped."""

from collections.abc import Callable
from typing import TypeVar

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list

from popnet.errors import PopNetError

Result = TypeVar("Result")


def on_main(accelerator: Accelerator, job: Callable[[], Result]) -> Result:
    """Runs `job` in the main process, and gives every process its result or its error."""
    outcome: list[Result | PopNetError | None] = [None]
    if accelerator.is_main_process:
        try:
            outcome = [job()]
        except PopNetError as error:
            outcome = [error]
    (result,) = broadcast_object_list(outcome)
    if isinstance(result, PopNetError):
        raise result
    return result  # type: ignore[no-any-return]


def add_up(accelerator: Accelerator, *values: float) -> list[float]:
    """Each value, summed over the processes."""
    if accelerator.num_processes == 1:
        return list(values)
    mine = torch.tensor(values, dtype=torch.float64, device=accelerator.device)
    return list(accelerator.reduce(mine, "sum").tolist())
