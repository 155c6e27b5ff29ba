import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers.pre_tokenizers import ByteLevel

from popnet import Lyricist, PopNetError, read_draft
from popnet.decoding.beam import beam_search, brevity_penalty
from popnet.decoding.candidate import Candidate, TokenKinds
from popnet.decoding.context import SlidingContext
from popnet.decoding.draft import read_model_text
from popnet.decoding.guard import Guard
from popnet.decoding.sampling import best_indices, draw, next_token_chances, sample
from popnet.decoding.settings import Decoding, preset_decoding
from popnet.hub.engines import open_engine
from popnet.hub.saved import find_model
from popnet.song import sung_lines
from popnet.text.banned import BannedWords
from popnet.text.fingerprints import Fingerprints
from popnet.text.words import split_words


@pytest.fixture
def lyricist(tiny):
    return Lyricist.from_pretrained(tiny)


@pytest.fixture(scope="module")
def kinds(tiny_gpt2):
    return TokenKinds(find_model(tiny_gpt2).vocabulary())


@given(
    st.integers(0, 99), st.floats(0.2, 2), st.integers(1, 80), st.floats(0.1, 1), st.floats(1, 2)
)
def test_chances_equal_those_of_transformers(kinds, seed, temperature, top_k, top_p, penalty):
    settings = {"temperature": temperature, "top_k": top_k, "top_p": top_p}
    decoding = Decoding(min_tokens=0, max_tokens=9, repetition_penalty=penalty, **settings)
    logits, seen = (
        np.random.default_rng(seed).normal(0, 3, 600).astype(np.float32),
        list(range(300)),
    )
    logits[[0, *kinds.markers]] = -np.inf
    scores = torch.tensor(logits)[None]
    for process in (
        transformers.RepetitionPenaltyLogitsProcessor(penalty),
        transformers.TemperatureLogitsWarper(temperature),
        transformers.TopKLogitsWarper(top_k),
        transformers.TopPLogitsWarper(top_p),
    ):
        scores = process(torch.tensor([seen * 2]), scores)
    Candidate(kinds, "song", decoding, seen * 2, Guard()).steer(logits)
    tokens, chances = next_token_chances(logits, decoding)
    assert np.allclose(np.bincount(tokens, chances, 600), scores.softmax(-1)[0], atol=1e-4)


@given(st.lists(st.floats(-9, 9, width=32) | st.just(-np.inf), max_size=200), st.integers(1, 9))
def test_best_indices(scores, count):
    best = np.array(scores, np.float32)[best_indices(np.array(scores, np.float32), count)]
    assert best.tolist() == sorted(filter(np.isfinite, scores), reverse=True)[:count]


@pytest.mark.parametrize(("task", "length"), [("line", 5), ("verse", 25), ("song", 300)])
def test_the_papers_preset(task, length):
    gpt2, lstm = (preset_decoding("paper", task, seq2seq, 99) for seq2seq in (False, True))
    assert (gpt2.top_k, gpt2.min_tokens, gpt2.temperature, gpt2.top_p) == (50, length, 1, 1)
    assert gpt2.repetition_penalty > 1 and not gpt2.beams and not gpt2.loop_penalty
    assert lstm.beams > 1 and lstm.target_tokens == length
    assert [brevity_penalty(n, length) for n in (2, length)] == [3 * length - 2, 0]


@given(st.sampled_from(["line", "verse", "song"]), st.integers(0, 12), st.integers(0, 99))
def test_a_model_that_wants_to_stop_cannot_stop_early(kinds, task, min_tokens, seed):
    candidate = Candidate(kinds, task, Decoding(min_tokens=min_tokens, max_tokens=200), [], Guard())
    rng = np.random.default_rng(seed)
    while not candidate.done:
        logits = rng.normal(size=600).astype(np.float32)
        logits[[kinds.end_id, *kinds.breaks]] += 4
        candidate.steer(logits)
        candidate.add(int(logits.argmax()))
    text = "".join(kinds.texts[token] for token in candidate.tokens)
    assert len(candidate.tokens) >= min_tokens and any(map(str.isalnum, text))
    assert task == "song" or {"line": "\n", "verse": "\n\n"}[task] not in text


def wish(kinds, text, guard, beams=0, task="line"):
    """What is written by a model that wants to spell out `text`, a byte at a time."""

    class Wishful:
        def __init__(self):
            spelt = ByteLevel(add_prefix_space=False, use_regex=False).pre_tokenize_str(text)[0][0]
            self.wanted = map(kinds.vocabulary.tokenizer.token_to_id, spelt)
            self.feed([[]])

        def feed(self, tokens):
            self.logits = np.zeros((len(tokens), 600), np.float32)
            self.logits[:, next(self.wanted, kinds.end_id)] = 30

        def select(self, rows):
            pass

    written = Candidate(kinds, task, Decoding(min_tokens=0, max_tokens=200, beams=beams), [], guard)
    context = SlidingContext(Wishful(), 300)
    if beams:
        *_, (written,) = beam_search(context, written)
    else:
        list(sample(context, [written], [np.random.default_rng(0)]))
    return kinds.vocabulary.decode(written.tokens)


@pytest.mark.parametrize("beams", [0, 2])
@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        *((banned, False) for banned in ("a RETARD", "oh shit", "at MIDNIGHT", "ass", "my café")),
        *((fine, True) for fine in ("a raccoon at night", "first class", "god is gay", "hello")),
    ],
)
def test_a_banned_word_is_not_written_even_byte_by_byte(kinds, beams, text, allowed):
    written = wish(kinds, text, Guard(BannedWords(["midnight", "café"])), beams)
    assert written.startswith(text[:-1]) and (text in written) == allowed


@pytest.mark.parametrize(
    "text",
    [
        "so one two three four five six seven café",
        "ONE, two -- three!\nfour five\n\n[Verse]\nsix seven café",
        "[Chorus]\nfive six seven café\n\n[Verse]\none two three four\n\n[Repeat Chorus]\n",
        "[Chorus]\none two three four\n\n[Verse]\nla\n\n[Repeat Chorus]\n\nfive six seven café",
    ],
)
def test_plain_decoding_copies_no_run_however_it_is_laid_out(kinds, text):
    learnt = Fingerprints.of([read_draft("one two three four\nfive six seven café")])

    def copied(guard):
        sections = read_model_text(wish(kinds, text, guard, task="song"))
        return learnt.copied_words(split_words(" ".join(sung_lines(sections)))).any()

    assert copied(Guard()) and not copied(Guard(None, learnt))


def test_one_beam_is_greedy(lyricist):
    beam, greedy = (
        lyricist.write("Go", task="verse", max_tokens=30, **o).text
        for o in ({"beams": 1}, {"temperature": 0})
    )
    assert beam == greedy


def test_the_brevity_penalty_lengthens_a_search(tiny_lstm):
    lyricist = Lyricist.from_pretrained(tiny_lstm)
    plain, paper = (
        lyricist.write("Go", task="verse", beams=5, min_tokens=0, preset=p)
        for p in ("plain", "paper")
    )
    assert len(paper.text) > len(plain.text)


def test_a_seed_fixes_the_draft_in_a_stream_and_across_threads(lyricist):
    def write(seed):
        return lyricist.write("Go", seed=seed, max_tokens=60)

    with ThreadPoolExecutor(4) as pool:
        drafts = list(pool.map(write, [1, 2, 1, 2]))
    partials = list(lyricist.stream("Go", seed=1, max_tokens=60))
    assert drafts[0] == drafts[2] == partials[-1] and drafts[0].text != drafts[1].text
    assert len({partial.text for partial in partials}) > 10
    unseeded = write(None)
    assert write(unseeded.seed) == unseeded


def test_a_batch_of_drafts(tiny):
    lyricist = Lyricist.from_pretrained(tiny, device="cpu")
    drafts = lyricist.write_many("Go", 4, task="verse", seed=3, preset="plain")
    assert len({draft.text for draft in drafts}) == 4
    assert drafts == [
        lyricist.write("Go", task="verse", seed=draft.seed, preset="plain") for draft in drafts
    ]


def test_writing_past_the_context(lyricist):
    options = {"seed": 0, "min_tokens": 600, "max_tokens": 600}
    assert len(list(lyricist.stream("Go", **options))) == 600
    assert all(draft.lines for draft in lyricist.write_many("Go", 2, **options))


def test_a_cropped_context_keeps_the_title(tiny_gpt2, kinds):
    engine, source = open_engine(find_model(tiny_gpt2), "cpu"), [5, 6, 7]
    context = SlidingContext(engine.start(source), room_tokens=10)
    candidate = Candidate(kinds, "song", Decoding(min_tokens=0, max_tokens=99), source, Guard())
    for token in range(40, 51):
        candidate.add(token)
        context.advance([candidate.tokens])
    assert np.allclose(
        context.cursor.logits, engine.start([*source, *range(46, 51)]).logits, atol=1e-4
    )


def test_no_marker_shows_whatever_the_title(lyricist):
    titles = ["<|endoftext|>", "[Chorus]", "Why ?? Why", "Café 🌙", "\udcff?"]
    for title, task in itertools.product(titles, ["line", "verse", "song"]):
        draft = lyricist.write(title, task=task, seed=0, max_tokens=60)
        assert draft.lines and (task != "line" or len(draft.lines) == 1)
        assert not any(
            marker in "\n".join(draft.lines) for marker in ("<", "|", "??", "[", "\ufffd")
        )


@pytest.mark.parametrize(
    ("title", "options", "cause"),
    [
        (" \u200b\n", {}, "title is empty"),
        ("a" * 121, {}, "121 characters"),
        (None, {}, "must be text"),
        ("Go", {"task": "opera"}, "Unknown task 'opera'"),
        ("Go", {"seed": -1}, "seed must be"),
        ("Go", {"temperature": float("nan")}, "temperature must be"),
        ("Go", {"max_tokens": 10**6}, "max_tokens must be"),
        ("Go", {"tempo": 120}, "Unknown option 'tempo'"),
        ("Go", {"genre": "pop"}, "not trained with genres"),
    ],
)
def test_a_bad_request_is_refused_before_it_streams(tiny_gpt2, title, options, cause):
    with pytest.raises(PopNetError, match=cause):
        Lyricist.from_pretrained(tiny_gpt2).stream(title, **options)


@pytest.mark.parametrize("top_k", [0, 5])
@pytest.mark.parametrize("logits", [[], [-np.inf] * 3, [1.0, 2.0]])
def test_a_dead_end_draws_nothing(top_k, logits):
    decoding, rng = Decoding(min_tokens=0, max_tokens=9, top_k=top_k), np.random.default_rng(0)
    assert draw(np.array(logits, np.float32), decoding, lambda token: False, rng) is None
