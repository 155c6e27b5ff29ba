"""Go on writing past the end of a model's context."""

from collections.abc import Sequence

from popnet.models.engine import Cursor


class SlidingContext:
    """Once the context is full, keeps the prompt and the latest half of the lyrics."""

    def __init__(self, cursor: Cursor, room_tokens: int) -> None:
        self.cursor, self._room, self._used = cursor, room_tokens, 0

    def advance(self, rows: Sequence[list[int]], count: int = 1) -> None:
        """Feeds each row the newest `count` of its tokens."""
        if self._used + count > self._room:
            self.cursor.rewind(0)
            self._used, count = 0, (self._room + 1) // 2
        self.cursor.feed([tokens[-count:] for tokens in rows])
        self._used += count
