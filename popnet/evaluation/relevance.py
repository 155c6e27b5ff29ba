"""How close in meaning lyrics are to a title, apart from singing it."""

import re
from collections.abc import Sequence

import torch
from torch.nn.functional import normalize

from popnet.evaluation.encoder import load_encoder
from popnet.song import Song
from popnet.text.words import split_words

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def title_relevance(songs: Sequence[Song], *titles: Sequence[str]) -> list[list[float]]:
    """The cosine of each song's sentence embedding with that of its title in each list.

    A song's own title is cut out of it first, or a hook would be enough. What is blank scores 0.
    """
    lyrics = _embed([_without_title(song) for song in songs])
    return [(lyrics * _embed(names)).sum(1).tolist() for names in titles]


def _without_title(song: Song) -> str:
    title = re.compile(rf"(?<!\S){re.escape(' '.join(split_words(song.title)))}(?!\S)")
    lines = (title.sub("", " ".join(split_words(line))).strip() for line in song.lines)
    return ", ".join(filter(None, dict.fromkeys(lines)))


def _embed(texts: Sequence[str]) -> torch.Tensor:
    embedded = load_encoder(MODEL).embed(texts)
    return normalize(torch.stack([each.vectors.mean(0) * each.is_text.any() for each in embedded]))
