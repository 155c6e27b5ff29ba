"""What no draft may hold, judged on decoded words so that no split into tokens gets round it."""

from collections.abc import Iterable, Sequence

import numpy as np

from popnet.text.banned import BannedWords
from popnet.text.fingerprints import RUN_WORDS, Fingerprints, run_prints
from popnet.text.words import blank_asides, split_words


class Guard:
    def __init__(
        self,
        banned: BannedWords | None = None,
        fingerprints: Fingerprints | None = None,
        own_texts: Iterable[str] = (),
    ) -> None:
        """A run that lies wholly within one of the user's `own_texts` is theirs to keep."""
        self._banned, self._fingerprints = banned or BannedWords(), fingerprints
        own = [run_prints(split_words(text)) for t in own_texts for text in (t, blank_asides(t))]
        self._own = np.concatenate([np.empty(0, np.uint64), *own])

    def allows(self, words: Sequence[str]) -> bool:
        """Whether a text may go on to its last word, which may not be whole yet."""
        return not self._banned.ends_banned(words) and not self.copies(words[-RUN_WORDS:])

    def copies_across(self, before: str, line: str, after: str) -> bool:
        """Whether a run that takes in some of `line` is a copy, with or without any asides."""
        reach = RUN_WORDS - 1
        for texts in {(before, line, after), tuple(map(blank_asides, (before, line, after)))}:
            above, words, below = map(split_words, texts)
            if self.copies(above[-reach:] + words + below[:reach]):
                return True
        return False

    def copies(self, words: Sequence[str]) -> bool:
        if self._fingerprints is None or len(words) < RUN_WORDS:
            return False
        prints = run_prints(words)
        copied = prints[self._fingerprints.known(prints)]
        return bool(len(copied)) and not np.isin(copied, self._own).all()
