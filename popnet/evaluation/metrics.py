"""The metrics, as `evaluate` modules that need no script from the Hub.

A text is lyrics as `Draft.text` gives them. Each result maps a name to an `Estimate`, or to None
where there is nothing to score; the names that end in "_floor" score the same texts against
strangers' references or titles.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

import datasets
import evaluate
import numpy as np

from popnet.analysis.stems import count_stems
from popnet.errors import require_one_of
from popnet.evaluation import measures
from popnet.evaluation.bertscore import DEFAULT_MODEL, BERTScorer
from popnet.evaluation.bits_per_byte import surprises
from popnet.evaluation.estimates import estimate, strangers
from popnet.evaluation.relevance import title_relevance
from popnet.evaluation.unigrams import Unigrams
from popnet.hub.saved import find_model
from popnet.song import Song, Task, parse_sections
from popnet.text.fingerprints import Fingerprints
from popnet.text.words import sings, song_words

Result = dict[str, Any]


class _LyricMetric(evaluate.Metric):  # type: ignore[misc]
    inputs: ClassVar[tuple[str, ...]] = ("predictions",)

    def __init__(self) -> None:
        super().__init__(keep_in_memory=True)
        self._lock = threading.Lock()

    def _info(self) -> Any:
        features = datasets.Features({name: datasets.Value("string") for name in self.inputs})
        return evaluate.MetricInfo(description=self.__doc__ or "", citation="", features=features)

    def compute(self, **arguments: Any) -> Any:
        """One at a time, since `evaluate` passes the texts through the instance."""
        with self._lock:
            return super().compute(**arguments)


class UnigramPerplexity(_LyricMetric):
    """The paper's perplexity, of the texts' words under the word counts of `training` texts."""

    def _compute(self, predictions: list[str], training: Iterable[str] | Unigrams) -> Result:
        if not isinstance(training, Unigrams):
            training = Unigrams(w for song in _songs(training) for w in song_words(song))
        words = list(map(song_words, _songs(predictions)))
        nats = list(map(training.nats, words))
        return {"unigram_perplexity": estimate(nats, list(map(len, words)), np.exp)}


class BERTScore(_LyricMetric):
    """F1 of the sung lines against the reference's. Pass one BERTScorer for several systems."""

    inputs = ("predictions", "references")

    def _compute(
        self,
        predictions: list[str],
        references: list[str],
        model: str | BERTScorer = DEFAULT_MODEL,
    ) -> Result:
        scorer = BERTScorer(model) if isinstance(model, str) else model
        texts, real = (["\n".join(s.lines) for s in _songs(t)] for t in (predictions, references))
        scores, *floor = scorer.f1(texts, real, *_shuffled(real))
        return {
            "bertscore": estimate(scores),
            "bertscore_floor": estimate(floor[0]) if floor else None,
            "bertscore_rescaled": estimate(scores, transform=scorer.rescaled),
            "scores": scores,
        }


class Length(_LyricMetric):
    """Sung words, with repeats written out. `lengths` holds each text's."""

    def _compute(self, predictions: list[str]) -> Result:
        lengths = [len(song_words(song)) for song in _songs(predictions)]
        return {"length": estimate(lengths), "lengths": lengths, "blank": lengths.count(0)}


class Repetition(_LyricMetric):
    """The thesis's score: distinct stems over all stems. `repetitions` holds each text's."""

    def _compute(self, predictions: list[str]) -> Result:
        scores = count_stems(_songs(predictions)).repetition_scores.tolist()
        return {"repetition": estimate(scores), "repetitions": scores}


class BitsPerByte(_LyricMetric):
    """How surprised `model` is by the references, each under its title."""

    inputs = ("references", "titles")

    def _compute(
        self, references: list[str], titles: list[str], model: str, task: Task = "song"
    ) -> Result:
        scores = list(surprises(find_model(model), _songs(references, titles), task))
        return {"bits_per_byte": estimate([s.bits for s in scores], [s.bytes for s in scores])}


class TitleRelevance(_LyricMetric):
    """Whether a text sings its title, and how close the rest of it is to the title in meaning."""

    inputs = ("predictions", "titles")

    def _compute(self, predictions: list[str], titles: list[str]) -> Result:
        songs = _songs(predictions, titles)
        scores, *floor = title_relevance(songs, titles, *_shuffled(titles))
        return {
            "sings_title": estimate([sings(" ".join(song.lines), song.title) for song in songs]),
            "title_relevance": estimate(scores),
            "title_relevance_floor": estimate(floor[0]) if floor else None,
        }


class Rhyme(_LyricMetric):
    """The share of lines that have a perfect rhyme near by."""

    def _compute(self, predictions: list[str]) -> Result:
        return {"rhyme": _mean(measures.rhymed_line_share, predictions)}


class Looping(_LyricMetric):
    """The shares of lines, and of runs of four words, that recur outside repeated sections."""

    def _compute(self, predictions: list[str]) -> Result:
        return {
            "duplicate_lines": _mean(measures.duplicate_line_share, predictions),
            "looping": _mean(measures.looping_share, predictions),
        }


class Diversity(_LyricMetric):
    """Distinct word pairs across all texts, over those across the references, at equal length."""

    inputs = ("predictions", "references")

    def _compute(self, predictions: list[str], references: list[str]) -> Result:
        ours, real = measures.distinct_pair_credits(_songs(predictions), _songs(references))
        return {"diversity": estimate(ours, real)}


class CopyRate(_LyricMetric):
    """The share of texts that hold a run of 8 words from the `training` texts or fingerprints."""

    def _compute(self, predictions: list[str], training: Iterable[str] | Fingerprints) -> Result:
        known = (
            training if isinstance(training, Fingerprints) else Fingerprints.of(_songs(training))
        )
        copies = _mean(lambda song: known.copied_words(song_words(song)).any(), predictions)
        return {"copy_rate": copies}


METRICS: dict[str, type[_LyricMetric]] = {
    "unigram_perplexity": UnigramPerplexity,
    "bertscore": BERTScore,
    "length": Length,
    "repetition": Repetition,
    "bits_per_byte": BitsPerByte,
    "title_relevance": TitleRelevance,
    "rhyme": Rhyme,
    "looping": Looping,
    "diversity": Diversity,
    "copy_rate": CopyRate,
}


def load_metric(name: str) -> Any:
    require_one_of("metric", name, METRICS)
    return METRICS[name]()


def _songs(texts: Iterable[str], titles: Sequence[str] = ()) -> list[Song]:
    tidied = ("\n".join(line.strip() for line in text.strip().splitlines()) for text in texts)
    return [
        Song(titles[index] if titles else "", parse_sections(text))
        for index, text in enumerate(tidied)
    ]


def _shuffled(texts: Sequence[str]) -> list[list[str]]:
    """One list, or none if the texts are all the same."""
    others = strangers(texts)
    return [[texts[index] for index in others]] if others else []


def _mean(measure: Callable[[Song], Any], texts: list[str]) -> Any:
    return estimate([float(measure(song)) for song in _songs(texts)])
