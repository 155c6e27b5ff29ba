"""Syllables, rhyme, bans and fingerprints."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from popnet import PopNetError, read_draft
from popnet.text.banned import BannedWords
from popnet.text.copies import copied_passages, passage_text
from popnet.text.fingerprints import Fingerprints
from popnet.text.numbers import spell_out
from popnet.text.rhyme import last_word, rhyme_groups, rhymes
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words

LEARNT = "The ferry doesn't run on Sundays\nSo we swam across the bay"


@pytest.mark.parametrize(
    ("line", "syllables"),
    [
        ("Paper moon motel", 5),
        ("Lovin’ you 'cause I can", 6),
        ("Every night in our car", 6),
        ("Woah, I'ma tryna looove ya", 7),
        ("dont cry teardrops", 4),
        ("the loneliest zorbly flibble", 8),
        ("Cafe\u0301 & a 45", 7),
        ("Mmm", 1),
        ("TNT and two MCs", 7),
        ("Brr, psst, skrt, hmph", 4),
        ("...", 0),
    ],
)
def test_syllables(line, syllables):
    assert count_syllables(line) == syllables


@pytest.mark.parametrize(
    ("written", "sung"),
    [
        ("1999", "nineteen ninety nine"),
        ("2005", "two thousand five"),
        ("21st", "twenty first"),
        ("the '80s", "the eighties"),
        ("$5", "five dollars"),
        ("3:05", "three oh five"),
        ("1,000,000", "one million"),
        ("24/7", "twenty four seven"),
        ("2.5%", "two point five percent"),
    ],
)
def test_numbers(written, sung):
    assert split_words(spell_out(written)) == sung.split()


@given(st.text(max_size=60) | st.text("0123456789,.:$'aeiouyst ", max_size=60))
def test_any_text_can_be_counted_and_rhymed(text):
    assert count_syllables(text) >= bool(split_words(text))
    assert not rhymes(last_word(text), last_word(text), near=True)


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("Night!", "midnight light", "perfect"),
        ("lovin'", "oven", "near"),
        ("I love you", "at 2", "perfect"),
        ("give", "live", "perfect"),
        ("my VCR", "a star", "perfect"),
        ("time", "mine", "near"),
        ("baby", "crazy", "near"),
        ("memory", "me", "near"),
        ("baby", "me", None),
        ("heart", "hot", None),
        ("night", "NIGHT", None),
    ],
)
def test_rhymes(first, second, kind):
    words = last_word(first), last_word(second)
    assert (rhymes(*words), rhymes(*words, near=True)) == (kind == "perfect", kind is not None)


def test_a_scheme():
    assert rhyme_groups(["day", "time", "away", "mine", "cold", "cold"]) == [0, 1, 0, 1, None, None]


def test_avoiding_a_word_avoids_its_forms_and_no_other_word():
    banned = BannedWords(["Love", "broken heart", "cry", "go"], profanity=True)
    for text in ("cryin'", "goin", "loved", "lovin'", "love's", "two broken hearts", "faggot"):
        assert banned.ends_banned(split_words(text))
    for text in ("glove", "heart", "broken", "damn", "cocktail", "spicy", "Japan"):
        assert not banned.ends_banned(split_words(text))


@given(
    st.lists(st.sampled_from([" ", "\n", ", ", " - ", "! ", " (oh) "]), min_size=12, max_size=12)
)
def test_a_copy_is_found_whatever_lies_between_its_words(gaps):
    words = LEARNT.upper().replace("'", "").split()
    lines = ("Well " + "".join(map("".join, zip(words, gaps, strict=True))) + "then").split("\n")
    passages = copied_passages(lines, Fingerprints.of([read_draft(LEARNT)]))
    found = " ".join(passage_text(lines, passage) for passage in passages)
    assert split_words(found) == split_words(" ".join(words))


def test_seven_words_are_not_a_copy():
    lines = ["The ferry doesn't run on Sundays so I stayed"]
    assert not copied_passages(lines, Fingerprints.of([read_draft(LEARNT)]))


def test_fingerprints_are_saved_whole_and_without_text(songs, tmp_path):
    path = tmp_path / "prints.npz"
    Fingerprints.of([read_draft(LEARNT)], parent=Fingerprints.of(songs)).save(path)
    loaded = Fingerprints.load(path)
    for text in (LEARNT, " ".join(songs[0].lines)):
        assert loaded.copied_words(split_words(text)).all()
    assert loaded.songs_with_pairs(["in", "the", "ferry"]).astype(bool).tolist() == [True, False]
    with np.load(path) as saved:
        assert not any(b"ferry" in saved[name].tobytes() for name in saved)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(PopNetError, match="damaged"):
        Fingerprints.load(path)
