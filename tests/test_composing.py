"""Form, hook, rhyme, metre and rewriting, with the starter models."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from popnet import Lyricist, PopNetError, read_draft
from popnet.composing.brief import read_brief
from popnet.composing.hook import place_hook
from popnet.composing.planning import plan
from popnet.composing.start import Start
from popnet.composing.tries import Tries
from popnet.text.rhyme import last_word, rhymes
from popnet.text.syllables import count_syllables
from popnet.text.words import sings, split_words

SONG = """[Verse 1]
The ferry doesn't run today
You swore it always would
I watch the gulls across the bay
And wait here where we stood

[Chorus]
Last boat home, I'm calling you
Nothing else for me to do

[Verse 2]
The harbour lights are coming on

[Chorus]
"""


@pytest.fixture(scope="module")
def lstm():
    return Lyricist.from_pretrained("lstm")


def counts(lines):
    return list(map(count_syllables, lines))


def rhyme(first, second, near=False):
    return rhymes(last_word(first), last_word(second), near)


def test_a_title_alone_makes_a_whole_song(starter):
    *partials, draft = starter.stream("Almost Home", seed=0)
    verses, choruses = ([s for s in draft.sections if s.label == k] for k in ("Verse", "Chorus"))
    assert len(choruses) > 1 and len(set(choruses)) == 1
    assert any(sings(line, "Almost Home") for line in choruses[0].lines)
    assert len(set(verses)) == len(verses) > 1 and len({len(v.lines) for v in verses}) == 1
    assert 120 < len(" ".join(draft.lines).split()) < 450 and not draft.missed
    assert len(partials[0].lines) == 1 and all(draft.text.startswith(p.text) for p in partials)
    assert not starter.check(draft)


@pytest.mark.parametrize("model", ["gpt2", "lstm", "baseline"])
def test_every_model_keeps_a_scheme_and_a_metre(model):
    options = {"task": "verse", "rhyme": "ABAB", "syllables": [8, 6, 8, 6], "seed": 1}
    draft = Lyricist.from_pretrained(model).write("Paper Moon Motel", **options)
    first, second, third, fourth = draft.lines
    assert counts(draft.lines) == [8, 6, 8, 6] and not draft.missed
    assert rhyme(first, third) and rhyme(second, fourth) and not rhyme(first, second)


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from("ABX"), st.integers(1, 16)), min_size=2, max_size=5))
def test_a_draft_meets_its_targets_or_says_which_it_missed(lstm, lines):
    scheme, wanted = "".join(letter for letter, _ in lines), [count for _, count in lines]
    draft = lstm.write("Go", task="verse", rhyme=scheme, syllables=wanted, seed=0, candidates=3)
    for index, line in enumerate(draft.lines):
        first = scheme.index(scheme[index])
        rhymed = scheme[index] == "X" or first == index or rhyme(line, draft.lines[first])
        met = rhymed and count_syllables(line) == wanted[index]
        assert met != any(note.startswith(f"Line {index + 1} ") for note in draft.missed)


@given(
    st.lists(st.sampled_from(["verse", "chorus", "pre chorus", "bridge:3", "outro"]), max_size=8),
    st.sampled_from([None, "abab", "A", "AA verse XAXA"]),
    st.sampled_from([None, 8, "8,6", "7 verse=7,9"]),
    st.integers(0, 9),
)
def test_any_brief_makes_a_plan_with_its_hook(form, scheme, syllables, seed):
    form = form and [*form, "verse"]
    blueprint = plan(
        "song", read_brief(form, scheme, syllables, False), Start(), np.random.default_rng(seed)
    )
    place_hook(blueprint, "Almost Home", required=True)
    labels = [part.label.lower().replace("-", " ") for part in blueprint.parts]
    assert not form or labels == [name.partition(":")[0] for name in form]
    assert len({part for part in blueprint.parts if part.label == "Chorus"}) <= 1
    assert sum(bool(slot.hook) for slot in blueprint.slots) == 1
    assert syllables != 8 or {slot.syllables for slot in blueprint.slots} == {8}


@pytest.mark.parametrize(
    ("typed", "form"),
    [
        ("V1 PC C V2 C", "Verse Pre-Chorus Chorus Verse Chorus"),
        ("ABABCB", "Verse Chorus Verse Chorus Bridge Chorus"),
        ("AABA", "Verse Verse Bridge Verse"),
        ("vcb", "Verse Chorus Bridge"),
        ("Verse 1, Hook x2, middle 8 - final chorus", "Verse Chorus Chorus Bridge Chorus"),
        ("verse 8 chorus (4) verse 2: 6 lines", "Verse8 Chorus4 Verse6"),
    ],
)
def test_forms_as_people_type_them(typed, form):
    sections = read_brief(typed, None, None, False).form
    assert " ".join(f"{label}{lines or ''}" for label, lines in sections) == form


@pytest.mark.parametrize("title", ["I Can't Get You Out of My Head", "La La La La La La La La"])
def test_a_title_that_would_be_a_copy_if_sung_twice_is_still_sung(lstm, title):
    draft = lstm.write(title, form="chorus chorus outro", seed=0)
    assert any(sings(line, title) for line in draft.lines)
    assert all(
        sings(title, passage) for passage in lstm.check(draft) if "la la" not in passage.lower()
    )


@pytest.mark.parametrize("start", ["Only you and I.", "Down by the\n", "Dear John:\nI left, I did"])
def test_a_finished_start_is_left_as_it_is(lstm, start):
    lines = start.splitlines()
    assert lstm.write("Go", task="verse", start=start, seed=0).lines[: len(lines)] == lines


def test_a_tune_sketched_in_nonsense_gets_different_lines(lstm):
    lines = lstm.write("Go", task="verse", tune="da da dum da da dum\n" * 4, seed=0).lines
    assert len(set(lines)) == 4 and counts(lines) == [6] * 4


def test_a_form_and_schemes_by_section_through_the_command(popnet):
    flags = ("--form", "verse chorus verse chorus", "--rhyme", "verse:XAXA chorus:AA", "--seed", 0)
    written = popnet("write", "Cold Tea", *flags, "--syllables", 7, "--model", "lstm", "--json")[1]
    draft = read_draft(json.loads(written)["text"])
    assert [len(section.lines) for section in draft.sections] == [4, 2, 4, 2]
    assert set(counts(draft.lines)) == {7} and sings(draft.lines[4], "Cold Tea")
    assert rhyme(draft.lines[1], draft.lines[3]) and rhyme(draft.lines[4], draft.lines[5])


def test_fitting_a_tune(popnet, tmp_path):
    (tmp_path / "tune.txt").write_text(SONG.replace("\n", "\r\n"), encoding="utf-16")
    draft = read_draft(popnet("write", "Cold Tea", "--tune", tmp_path / "tune.txt", "--seed", 0)[1])
    tune = read_draft(SONG)
    assert [s.label for s in draft.sections] == [s.label for s in tune.sections]
    assert counts(draft.lines) == counts(tune.lines) and not set(draft.lines) & set(tune.lines)
    assert all(rhyme(draft.lines[a], draft.lines[b]) for a, b in ((0, 2), (1, 3), (4, 5)))
    assert draft.sections[1] == draft.sections[3] and sings(draft.lines[4], "Cold Tea")


@pytest.mark.parametrize("start", ["i left my keys,", "Zoë’s <b>[x]</b> | 2 ?? x", "Down by the"])
def test_opening_words_stay_as_typed(lstm, start):
    draft = lstm.write("Go", task="verse", start=start, syllables=10, seed=0)
    assert draft.lines[0].startswith(f"{start} ") and counts(draft.lines) == [10] * 4


@pytest.mark.parametrize("device", [None, "cpu"])
def test_a_draft_longer_than_the_context_is_finished(tiny_gpt2, songs, device):
    start = "\n\n".join(song.text for song in songs[:3])
    begun = read_draft(start).lines
    draft = Lyricist.from_pretrained(tiny_gpt2, device=device).write(
        "Go", start=start, seed=0, candidates=3
    )
    assert draft.lines[: len(begun) - 1] == begun[:-1] and len(draft.lines) > len(begun)


def test_avoided_words_stay_out(lstm):
    common = {"i", "you", "the", "love", "and", "my", "me"}
    assert common & set(split_words(lstm.write("Go", seed=0, candidates=2).text))
    draft = lstm.write("Go", avoid=["I, you", *common], seed=0, candidates=2)
    assert not common & set(split_words(draft.text))


@pytest.mark.parametrize(
    "title", ["<|endoftext|>", "[Chorus]", "Why ?? Why", "Café 🌙", "1999", "P!nk"]
)
def test_any_title_becomes_a_plain_hook(lstm, title):
    draft = lstm.write(title, form="chorus", seed=0, candidates=2)
    assert any(sings(line, title) for line in draft.lines)
    assert not re.search(r"[<|\[\ufffd]|\?\?", " ".join(draft.lines))


@pytest.mark.parametrize(
    ("title", "options", "missed"),
    [
        ("Paper Moon Motel", {"syllables": 3}, "its 5 syllables fit no line"),
        ("Retard", {}, "writes no slurs"),
        ("Go", {"start": "Peel me an orange\n", "rhyme": "AA", "syllables": 5}, "Line 2"),
    ],
)
def test_a_missed_target_is_listed(lstm, title, options, missed):
    draft = lstm.write(title, form="chorus:2", seed=0, **options)
    assert any(missed in sentence for sentence in draft.missed)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rhyme": "ABAB", "syllables": [8, 6, 8]}, "4 lines and the syllables 3"),
        ({"rhyme": "1212"}, "such as ABAB"),
        ({"rhyme": "couplets"}, "such as ABAB"),
        ({"rhyme": "bridge: AA", "form": "verse"}, "no bridge"),
        ({"syllables": "8-10"}, "whole numbers"),
        ({"start": "[Verse] Oh", "form": "intro verse"}, "not in the form"),
        ({"syllables": [0]}, "from 1 to 30"),
        ({"syllables": "8,-6"}, "whole numbers"),
        ({"syllables": 7.5}, "text or a list"),
        ({"form": "verse solo"}, "Unknown section 'solo'"),
        ({"form": "verse " * 41}, "1 to 40 sections"),
        ({"form": "verse:24 " * 13}, "the limit is 300"),
        ({"form": "verse", "task": "verse"}, "for a song"),
        ({"rhyme": "AABB", "task": "line"}, "several lines"),
        ({"start": "one two three four", "syllables": 3}, "4 syllables"),
        ({"avoid": ["homes"]}, "cannot avoid 'homes'"),
        ({"tune": SONG, "rhyme": "AA"}, "A tune sets"),
        ({"tune": "la " * 20_000}, "the limit is 50,000"),
        ({"rhyme": "AA", "beams": 2}, "cannot go with rhyme"),
        ({"rhyme": "AA", "preset": "paper"}, "needs the default preset"),
        ({"profanity": "no"}, "True or False"),
    ],
)
def test_an_impossible_request_gets_a_sentence(lstm, options, cause):
    with pytest.raises(PopNetError, match=cause):
        lstm.stream("Almost Home", **options)


def test_five_alternatives_fit_the_line(starter):
    song = read_draft(SONG, "Last Boat Home")
    lines = starter.alternatives(song, 2, seed=0)
    assert len(set(lines)) == 5 and song.lines[1] not in lines
    assert set(counts(lines)) == {6} and all(rhyme(line, song.lines[3]) for line in lines)


def test_rewriting_keeps_what_is_locked_and_follows_a_chorus_everywhere(lstm):
    song = read_draft(SONG, "Last Boat Home")
    draft = lstm.rewrite(song, sections=[1, 2], keep=3, seed=0)
    same = [old == new for old, new in zip(song.lines, draft.lines, strict=True)]
    assert same == [False, False, True, False, False, False, True, False, False]
    assert counts(draft.lines) == counts(song.lines) and rhyme(draft.lines[0], song.lines[2])
    assert draft.sections[1] == draft.sections[3] and sings(draft.lines[4], song.title)
    for numbers, cause in (
        ({"lines": [10]}, "from 1 to 9"),
        ({"lines": [5], "keep": [8]}, "locked"),
    ):
        with pytest.raises(PopNetError, match=cause):
            lstm.rewrite(song, **numbers)


def test_the_command_rewrites_as_python_does(popnet, lstm, tmp_path):
    path, song = tmp_path / "Last Boat Home.txt", read_draft(SONG, "Last Boat Home")
    path.write_text(SONG)
    flags = ("rewrite", path, "--model", "lstm", "--seed", 0)
    assert popnet(*flags, "--line", 7)[1] == lstm.rewrite(song, lines=[7], seed=0).text + "\n"
    assert popnet(*flags, "--alternatives", 1)[1].splitlines() == lstm.alternatives(song, 1, seed=0)
    assert path.read_text() == SONG


def test_no_try_rambles_on_or_strays_into_apostrophes(starter, monkeypatch):
    tries, write = [], Tries._write
    monkeypatch.setattr(Tries, "_write", lambda *given: (write(*given), tries.extend(given[2])))
    starter.write("Gasoline Summer", seed=0, form="verse:9 chorus:4")
    assert max(len(attempt.tokens) for attempt in tries) < 35
    assert not any("' '" in attempt.text for attempt in tries)


def test_tries_keep_off_comma_lists_and_the_songs_own_words(starter, monkeypatch):
    tries, write = [], Tries._write
    monkeypatch.setattr(Tries, "_write", lambda *given: (write(*given), tries.extend(given[2])))
    loop = ["Help me, oh, help me, please, help", "Help me, oh, help me, please, now"] * 2
    starter.write("Help", form="verse:8", start="\n".join([*loop, ""]), seed=0)
    assert max(attempt.text.count(",") for attempt in tries) <= 2
    assert sum(attempt.text.strip().startswith("Help me") for attempt in tries) < len(tries) / 3
