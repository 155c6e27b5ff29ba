"""How far a run has come."""

import math
from dataclasses import dataclass, field

from popnet.train.settings import Settings

_WARM_UP_SHARE, _DECAY_SHARE = 0.03, 0.6


@dataclass
class Progress:
    """With the weights and the optimizer's state, this is all that resuming needs."""

    step: int = 0
    epoch: int = 0
    epoch_step: int = 0
    epoch_steps: int = 1
    seconds: float = 0.0
    tokens: int = 0
    train_losses: list[float] = field(default_factory=list)  # one a step
    validation_losses: dict[int, float] = field(default_factory=dict)  # by step

    @property
    def best_step(self) -> int:
        return min(self.validation_losses, key=self.validation_losses.__getitem__)

    @property
    def validations_since_best(self) -> int:
        best_step = self.best_step
        return sum(step > best_step for step in self.validation_losses)

    def advance(self, loss: float, tokens: int) -> None:
        self.train_losses.append(loss)
        self.tokens += tokens
        self.step += 1
        self.epoch_step += 1
        if self.epoch_step == self.epoch_steps:
            self.epoch, self.epoch_step = self.epoch + 1, 0

    def should_validate(self, settings: Settings) -> bool:
        scheduled = self.epoch_step == 0 or self.step % settings.validate_every == 0
        return scheduled or self.stop_reason(settings) is not None

    def shares_done(self, settings: Settings, steps_ahead: float = 0) -> dict[str, float]:
        """The share used of each limit. The run ends when any of them reaches 1."""
        epochs = self.epoch + (self.epoch_step + steps_ahead) / self.epoch_steps
        return {
            "epochs": epochs / settings.epochs,
            "max_steps": (self.step + steps_ahead) / (settings.max_steps or math.inf),
            "max_minutes": self.seconds / 60 / (settings.max_minutes or math.inf),
        }

    def stop_reason(self, settings: Settings) -> str | None:
        for limit, share in self.shares_done(settings).items():
            if share >= 1:
                return f"it reached {limit} = {getattr(settings, limit)}"
        if self.validations_since_best >= settings.patience:
            return "the held-out songs stopped improving"
        return None

    def learning_rate_share(self, settings: Settings) -> float:
        """Warm up, hold, then fall to zero at whichever limit will end the run."""
        done = max(self.shares_done(settings, steps_ahead=0.5).values())
        return max(0.0, min(done / _WARM_UP_SHARE, 1.0, (1 - done) / _DECAY_SHARE))
