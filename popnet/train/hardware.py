"""Choose the precision and the threads, and join the other processes."""

import os

import torch
from accelerate import Accelerator, PartialState

from popnet.cores import allowed_cores
from popnet.errors import PopNetError
from popnet.train.settings import Settings


def start_accelerator(settings: Settings) -> Accelerator:
    processes_here = int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    if "WORLD_SIZE" in os.environ and not torch.accelerator.is_available():
        # Without this, each process on a CPU believes that it is alone, and all train a copy.
        os.environ["ACCELERATE_USE_CPU"] = "true"
    cpu = os.environ.get("ACCELERATE_USE_CPU", "").lower() == "true"
    device = PartialState(cpu=cpu).device or torch.device("cpu")
    bf16 = has_native_bf16(device) if settings.precision == "auto" else settings.precision == "bf16"
    try:
        accelerator = Accelerator(
            cpu=cpu,
            mixed_precision="bf16" if bf16 else "no",
            gradient_accumulation_steps=1,
            log_with=list(settings.log_with) or None,
            project_dir=f"{settings.output_folder}.logs",
        )
    except ValueError as error:
        raise PopNetError(str(error)) from error
    if missing := set(settings.log_with) - set(map(str, accelerator.log_with)) - {"all"}:
        raise PopNetError(f"The tracker {min(missing)} is not installed.")
    # `accelerate launch` sets OMP_NUM_THREADS to 1, which would leave the other cores idle.
    torch.set_num_threads(settings.threads or max(1, allowed_cores() // processes_here))
    return accelerator


def has_native_bf16(device: torch.device) -> bool:
    """Where bf16 is only emulated, it is slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(features.get(f) for f in ("avx512_bf16", "amx_bf16"))
