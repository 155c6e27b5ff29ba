"""Which words a title brings to a model's mind."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from popnet.composing.reading import softmax
from popnet.models.engine import Logits

_PLAIN_TITLE = "Song"
_MAX_NATS = 4.0


def title_associations(title: str, last_words: Callable[[str], Logits]) -> NDArray[np.float32]:
    """By token, how much likelier `title` makes it than a title that says nothing, in nats.

    This is classifier-free guidance measured once a song, where the usual kind doubles every step.
    """
    titled, plain = (_log_chances(last_words(name)) for name in (title, _PLAIN_TITLE))
    return (titled - plain).clip(0, _MAX_NATS)


def _log_chances(logits: Logits) -> NDArray[np.float32]:
    """With a floor, so that a word which is all but impossible either way gains nothing."""
    return np.asarray(np.log(softmax(logits) + 1e-5), np.float32)
