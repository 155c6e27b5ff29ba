"""Ways of steering verses towards their title, on validation titles."""

import statistics
import time
from dataclasses import replace
from functools import partial
from unittest.mock import patch

from measuring import arguments
from song_targets import perplexities

from popnet import Lyricist, read_songs
from popnet.composing.taste import Taste, Weights
from popnet.evaluation.items import Benchmark
from popnet.evaluation.relevance import title_relevance
from popnet.writer import Writer

STRENGTH = 0.5


class GuidedCursor:
    """Classifier-free guidance (Sanchez et al., 2023): each step with and without the title."""

    def __init__(self, titled, plain):
        self.cursors = titled, plain
        self._mix()

    def feed(self, tokens):
        for cursor in self.cursors:
            cursor.feed(tokens)
        self._mix()

    def select(self, rows):
        for cursor in self.cursors:
            cursor.select(rows)
        self.logits = self.logits[list(rows)]

    def rewind(self, tokens):
        for cursor in self.cursors:
            cursor.rewind(tokens)

    def read(self, texts):
        return list(map(guided, *(cursor.read(texts) for cursor in self.cursors)))

    def _mix(self):
        self.logits = guided(*(cursor.logits for cursor in self.cursors))


def guided(*both):
    titled, plain = (logits - logits.max(1, keepdims=True) for logits in both)
    return titled + STRENGTH * (titled.clip(-12) - plain.clip(-12))


class GuidedWriter(Writer):
    def _start(self, prompt):
        cursor, source = super()._start(prompt)
        return GuidedCursor(cursor, super()._start(replace(prompt, title="Song"))[0]), source


if __name__ == "__main__":
    options = arguments(__doc__, titles=60)
    references = Benchmark.of(read_songs(options.data), "validation").references(
        "song", options.titles
    )
    titles, none = [song.title for song in references], Weights(guidance=0, relevance=0)
    ways = {
        "none": (Writer, none),
        "once a song, as shipped": (Writer, Weights()),
        "at every step": (GuidedWriter, none),
    }
    drafts, seconds = {}, {}
    for name, (kind, weights) in ways.items():
        with patch("popnet.lyricist.Writer", kind):
            lyricist, started = Lyricist.from_pretrained(), time.perf_counter()
        with patch("popnet.writer.Taste", partial(Taste, weights=weights)):
            drafts[name] = [lyricist.write(title, task="verse", seed=0) for title in titles]
        seconds[name] = (time.perf_counter() - started) / len(titles)
    for name, perplexity in zip(ways, perplexities(*drafts.values()), strict=True):
        (scores,) = title_relevance(drafts[name], titles)
        error = statistics.stdev(scores) / len(scores) ** 0.5
        print(
            f"{name}: relevance {statistics.mean(scores):.3f} ± {error:.3f}, "
            f"perplexity {perplexity:.1f}, {seconds[name]:.2f} s a verse"
        )
