"""Which of a general vocabulary's tokens lyrics use."""

import random
from collections import Counter

from popnet.song import Song
from popnet.train.examples import ExampleMaker, epoch_lessons

_COMMON_TOKENS = 4096
_SONGS_TO_COUNT = 2000
# Fewer songs than this leave out too many of the words that the next song will need.
_SONGS_TO_CUT_VOCABULARY = 5000


def common_tokens(songs: list[Song], make_examples: ExampleMaker) -> list[int]:
    """The tokens that a sampled softmax always scores."""
    counts = _count_tokens(songs[:_SONGS_TO_COUNT], make_examples)
    # A few songs have few words. BPE numbers its tokens commonest first, so those fill the list.
    counts.update(range(min(_COMMON_TOKENS, make_examples.vocabulary.tokenizer.get_vocab_size())))
    return [token for token, _ in counts.most_common(_COMMON_TOKENS)]


def lyric_tokens(
    songs: list[Song], make_examples: ExampleMaker, inherited: list[int] | None
) -> list[int] | None:
    """The tokens for the fast path, commonest first; None for all. Single bytes spell any word."""
    if inherited is None and len(songs) < _SONGS_TO_CUT_VOCABULARY:
        return None
    texts = make_examples.vocabulary.token_texts()
    letters = (token for token, text in enumerate(texts) if len(text) == 1)
    used = (token for token, _ in _count_tokens(songs, make_examples).most_common())
    return list(dict.fromkeys([*(inherited or ()), *used, *letters]))


def _count_tokens(songs: list[Song], make_examples: ExampleMaker) -> Counter[int]:
    lessons = epoch_lessons(songs, ["song"], plan_share=0.25, rng=random.Random(0))
    return Counter(token for example in make_examples(lessons) for token in example.target)
