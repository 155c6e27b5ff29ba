"""What this process may compute on."""

import os
from functools import cache


@cache
def allowed_cores() -> int:
    """Physical cores, within the process's affinity mask and its container's CPU quota."""
    import loky

    return int(loky.cpu_count(only_physical_cores=True))


def on_zero_gpu() -> bool:
    """There torch claims a GPU, but one is lent only within a `spaces.GPU` function."""
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")
