"""BERTScore (Zhang et al., 2020): F1 of greedy matches between two texts' token vectors."""

from collections.abc import Sequence
from typing import NamedTuple

from torch.nn.functional import normalize

from popnet.errors import require_one_of
from popnet.evaluation.encoder import Embedded, load_encoder


class _Model(NamedTuple):
    repo_id: str
    layer: int
    baseline: float  # the mean F1 of unrelated sentences


# The layers and baselines that the `bert-score` package publishes.
DEFAULT_MODEL = "roberta-large"
MODELS = {
    "roberta-large": _Model("FacebookAI/roberta-large", 17, 0.83122575),
    "roberta-base": _Model("FacebookAI/roberta-base", 10, 0.814463),
    "distilroberta-base": _Model("distilbert/distilroberta-base", 5, 0.8473319),
}
_TEXTS_AT_ONCE = 64


class BERTScorer:
    """It keeps the references' vectors, so each further system costs only its own texts."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        require_one_of("BERTScore model", model, MODELS)
        self._model = MODELS[model]
        self._references: dict[str, Embedded] = {}

    def f1(self, predictions: Sequence[str], *references: Sequence[str]) -> list[list[float]]:
        """Against each list of references in turn. A blank text scores 0."""
        new = [text for texts in references for text in texts if text not in self._references]
        self._references |= self._embed(new)
        scores: list[list[float]] = [[] for _ in references]
        for start in range(0, len(predictions), _TEXTS_AT_ONCE):
            some = predictions[start : start + _TEXTS_AT_ONCE]
            known = self._references | self._embed([t for t in some if t not in self._references])
            for column, texts in zip(scores, references, strict=True):
                column += [_f1(known[t], known[texts[i]]) for i, t in enumerate(some, start)]
        return scores

    def rescaled(self, f1: float) -> float:
        return (f1 - self._model.baseline) / (1 - self._model.baseline)

    def _embed(self, texts: Sequence[str]) -> dict[str, Embedded]:
        embedded = load_encoder(self._model.repo_id, self._model.layer).embed(texts)
        unit = (Embedded(normalize(each.vectors, dim=1), each.is_text) for each in embedded)
        return dict(zip(texts, unit, strict=True))


def _f1(text: Embedded, reference: Embedded) -> float:
    if not (text.is_text.any() and reference.is_text.any()):
        return 0.0
    cosines = text.vectors @ reference.vectors.T
    precision = cosines[text.is_text].amax(1).mean().item()
    recall = cosines[:, reference.is_text].amax(0).mean().item()
    return 2 * precision * recall / (precision + recall)
