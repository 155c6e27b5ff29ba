"""How many threads are worth starting."""

from functools import cache


@cache
def allowed_cores() -> int:
    """Physical cores, within the process's affinity mask and its container's CPU quota."""
    import loky

    return int(loky.cpu_count(only_physical_cores=True))
