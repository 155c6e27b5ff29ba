"""A run's checkpoint: one file, replaced whole, in a folder beside the output."""

import pickle
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from popnet.errors import PopNetError
from popnet.storage import atomic_file, check_stamp, stamp


class Checkpoint:
    def __init__(self, output: Path, run_id: str) -> None:
        self.folder = output.with_name(f"{output.name}.checkpoint")
        self.path = self.folder / "state.pt"
        self.run_id = run_id
        self._lock = FileLock(self.folder / "lock")

    def claim(self) -> None:
        """Stops a second run with the same output, and clears what a killed save left."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout as error:
            raise PopNetError(f"Another run is using {self.folder}; let it end first.") from error
        except OSError as error:
            raise PopNetError(f"{self.folder} cannot be made: {error.strerror}.") from error
        for partial in self.folder.glob(".state.pt.*.partial"):
            partial.unlink()

    def release(self) -> None:
        if self._lock.is_locked:
            self._lock.release()
            if {path.name for path in self.folder.iterdir()} <= {"lock"}:
                shutil.rmtree(self.folder)

    def load(self, overwrite: bool) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        try:
            state: dict[str, Any] = torch.load(self.path, map_location="cpu", weights_only=True)
            check_stamp(state, "checkpoint", self.path)
            if state["run_id"] == self.run_id:
                return state
            problem = "is from a run with other songs or settings"
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError):
            problem = "is damaged"
        if overwrite:
            return None
        raise PopNetError(f"{self.path} {problem}; add --overwrite to start afresh.")

    def save(self, state: dict[str, Any]) -> None:
        with self.guard_write(self.path), atomic_file(self.path) as file:
            torch.save(stamp("checkpoint") | {"run_id": self.run_id} | state, file)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)

    @contextmanager
    def guard_write(self, path: Path) -> Iterator[None]:
        try:
            yield
        except PopNetError:
            raise
        except Exception as error:  # torch and safetensors wrap a full disk in their own errors
            cause = error.__context__ if isinstance(error.__context__, OSError) else error
            kept = " The last checkpoint is intact;" if self.path.exists() else ""
            raise PopNetError(
                f"{path} cannot be written: {cause}.{kept} "
                f"{'free' if kept else 'Free'} some space and run the same command again."
            ) from error
