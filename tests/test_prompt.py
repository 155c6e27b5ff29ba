import random

from hypothesis import given
from hypothesis import strategies as st
from support import clean

from popnet.decoding.draft import read_model_text
from popnet.hub.saved import find_model
from popnet.models.prompt import PAPER_FORMAT, Prompt, PromptFormat
from popnet.train.batches import like_length_batches, packed_batches
from popnet.train.examples import Example, ExampleMaker

SONG = clean("[Chorus]\nHold the night\n[Verse]\nGo on\n[Chorus]\nHold the night")


def test_the_formats():
    prompt = Prompt("Paper Moon", "song", "pop", "Ana", plan=True)
    assert PAPER_FORMAT.source(prompt, False) == "<|startoftext|> Paper Moon ??"
    assert PAPER_FORMAT.target(SONG.sections).count("Hold the night") == 2
    assert PromptFormat().source(prompt, False) + PromptFormat().target(SONG.sections, True) == (
        "<|startoftext|> [song, genre: pop, artist: Ana, plan] Paper Moon ?? "
        "[Chorus]\n3 night| Hold the night\n\n[Verse]\n2 on| Go on\n\n[Repeat Chorus]"
    )


@given(
    st.lists(st.sampled_from(["?", "??", " ", "<|endoftext|>", "[line]", "\n", "a"])).map("".join)
)
def test_a_persons_words_never_become_a_marker(text):
    source = PromptFormat().source(Prompt(text, "song", text, text), False)
    assert [source.count(marker) for marker in ("??", "<|", "[", "]", "\n")] == [1, 1, 1, 1, 0]


def test_what_a_model_learns_reads_back_as_the_song(songs):
    for song in songs:
        assert read_model_text(PromptFormat().target(song.sections)) == song.sections


def test_a_draft_hides_what_is_not_sung():
    text = " [Repeat Bridge]\n\n[Verse]\nWhy?? [Ana] now\n...\n\n[Nonsense]\n[Chorus]\n[Repeat Ver"
    assert [(s.label, s.lines) for s in read_model_text(text)] == [("Verse", ("Why? now",))]


def test_an_unfinished_line_goes_unless_it_is_most_of_the_draft():
    assert read_model_text("Hold the night\nAnd th", cut_off=True)[0].lines == ("Hold the night",)
    assert len(read_model_text("Oh\nAnd then the night", cut_off=True)[0].lines) == 2


@given(st.integers(1, 300), st.integers(0, 1500))
def test_windows_keep_the_title_and_score_every_token_once(tiny_gpt2, source_tokens, tokens):
    maker = ExampleMaker(find_model(tiny_gpt2).vocabulary(), PromptFormat(), False, 256)
    source, target = list(range(source_tokens)), list(range(1, tokens + 1))
    windows = list(maker.windows(source, target))
    assert [token for window in windows for token in window.target] == [*target, 0]
    assert all(len(window) <= 256 and window.source == source[-128:] for window in windows)


@given(
    st.lists(st.integers(1, 99), max_size=60),
    st.sampled_from([packed_batches, like_length_batches]),
)
def test_batches_hold_every_example_once(lengths, make_batches):
    examples = [Example([number], [], [0] * length) for number, length in enumerate(lengths)]
    batches = make_batches(examples, 100, random.Random(0))
    assert sorted(e.source[0] for batch in batches for e in batch) == list(range(len(lengths)))
    assert all(0 < sum(map(len, batch)) <= 100 for batch in batches)
