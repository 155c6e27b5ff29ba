"""Group examples into batches with next to no padding."""

import random
from collections.abc import Sequence

from popnet.train.examples import Example

Batch = list[Example]

_OPEN_BATCHES = 16
_SORTED_TOGETHER = 2048


def packed_batches(
    examples: Sequence[Example], batch_tokens: int, rng: random.Random
) -> list[Batch]:
    """For a transformer, which reads a batch end to end as one row. First fit fills the gaps."""
    batches: list[Batch] = []
    free: list[int] = []
    for example in rng.sample(examples, len(examples)):
        recent = range(max(0, len(free) - _OPEN_BATCHES), len(free))
        index = next((i for i in recent if free[i] >= len(example)), len(free))
        if index == len(free):
            batches.append([])
            free.append(batch_tokens)
        batches[index].append(example)
        free[index] -= len(example)
    return batches


def like_length_batches(
    examples: Sequence[Example], batch_tokens: int, rng: random.Random
) -> list[Batch]:
    """For the LSTM, which takes as many steps as a batch's longest song has tokens."""
    shuffled = rng.sample(examples, len(examples))
    batches: list[Batch] = []
    for start in range(0, len(shuffled), _SORTED_TOGETHER):
        free = 0
        for example in sorted(shuffled[start : start + _SORTED_TOGETHER], key=len):
            if free < len(example):
                batches.append([])
                free = batch_tokens
            batches[-1].append(example)
            free -= len(example)
    return rng.sample(batches, len(batches))


def target_tokens(batches: Sequence[Batch]) -> int:
    return sum(len(example.target) for batch in batches for example in batch)
