"""A model that knows its songs by heart, and the guard that stops it reciting them."""

import json
import shutil

import pytest
from support import write_songs

from popnet import Lyricist, PopNetError, Song, read_draft
from popnet.cli import main
from popnet.hub.saved import FINGERPRINTS, find_model
from popnet.text.fingerprints import Fingerprints
from popnet.text.runs import word_codes
from popnet.text.words import split_words

FP32 = ("--precision", "fp32")


def runs(lines):
    words = split_words(" ".join(lines))
    return {tuple(words[start : start + 8]) for start in range(len(words) - 7)}


@pytest.fixture(scope="module")
def learnt(songs):
    """The same lyrics under many titles, so that the held-out ones reward memorising too."""
    return songs[0].sections[:2]


@pytest.fixture(scope="module")
def parrot(tmp_path_factory, tiny_gpt2, learnt):
    from popnet.corpus.prepared import save_prepared

    folder = tmp_path_factory.mktemp("parrot")
    copies = [Song(f"Song {number}", learnt) for number in range(20)]
    save_prepared(folder / "data", {"train": copies, "validation": [], "test": []}, [], "copies")
    flags = ("--data", folder / "data", "--output", folder / "model", "--task", "song")
    flags += ("--base-model", tiny_gpt2, "--no-lora", "--no-sampled-softmax", "--plan-share", 0)
    flags += ("--epochs", 12, "--learning-rate", 0.01, "--batch-tokens", 256, "--no-samples")
    assert main(["train", "gpt2", *map(str, flags), "--batches-per-step", "1", *FP32]) == 0
    return folder / "model"


@pytest.mark.parametrize("preset", ["default", "plain", "paper"])
def test_it_recites_only_with_the_guard_off(parrot, learnt, preset):
    lyricist, known = Lyricist.from_pretrained(parrot), runs(Song("", learnt).lines)
    options = {"preset": preset, "seed": 0} | ({"form": "verse"} if preset == "default" else {})
    assert runs(lyricist.write("Song 1", allow_copies=True, **options).lines) & known
    assert not runs(lyricist.write("Song 1", **options).lines) & known


@pytest.mark.parametrize(
    "disguise",
    [str, str.upper, lambda line: line.replace(" ", ", "), lambda line: line.replace(" ", "\n", 1)],
)
def test_started_on_a_training_line_it_keeps_that_and_copies_no_more(parrot, learnt, disguise):
    lyricist, known = Lyricist.from_pretrained(parrot), runs(Song("", learnt).lines)
    start = disguise(" ".join(learnt[0].lines[:2]))
    draft = lyricist.write("Song 1", start=start, form="verse chorus", seed=0)
    assert start in "\n".join(draft.lines)
    assert runs(draft.lines) & known == runs([start]) != set()


def test_a_model_tuned_further_or_saved_again_keeps_its_parents_fingerprints(
    popnet, tiny_gpt2, songs, tmp_path
):
    for name, base, some in (
        ("first", tiny_gpt2, songs[:4]),
        ("second", tmp_path / "first", songs[4:8]),
    ):
        data = write_songs(tmp_path / f"{name}.jsonl", some)
        flags = ("--base-model", base, "--data", data, "--output", tmp_path / name)
        status, _, error = popnet("train", "gpt2", *flags, "--max-steps", 1, *FP32)
        assert status == 0, error
    Lyricist.from_pretrained(tmp_path / "second").save_pretrained(tmp_path / "merged")
    merged = Lyricist.from_pretrained(tmp_path / "merged")
    found = [bool(merged.check(song)) for song in songs[:9]]
    assert [sum(found[:4]), sum(found[4:8]), found[8]] == [3, 3, False]  # one of four is held out


def test_the_guard_never_goes_missing_in_silence(parrot, tmp_path):
    (shutil.copytree(parrot, tmp_path / "copy") / FINGERPRINTS).unlink()
    with pytest.raises(PopNetError, match="copy guard cannot work"):
        Lyricist.from_pretrained(tmp_path / "copy")


def test_check_marks_the_passage_and_says_what_it_cannot_see(popnet, parrot, learnt, tmp_path):
    first, second = learnt[0].lines[:2]
    path = tmp_path / "mine.txt"
    path.write_text(f"[Verse]\nAll my own work\nOh, {first}\n\n[Chorus]\n{second} again")
    status, out, _ = popnet("check", path, "--model", parrot)
    assert status == 0 and f"2  Oh, >>{first}<<" in out and f"3  >>{second}<< again" in out
    assert "All my own" not in out and "paraphrase" in out
    as_json = json.loads(popnet("check", path, "--model", parrot, "--json")[1])
    assert as_json == {"title": "mine", "copied": [f"{first} / {second}"]}
    assert "no passage" in popnet("check", path)[1]
    assert "no fingerprints" in popnet("check", path, "--model", "baseline")[2]


@pytest.mark.parametrize("model", ["gpt2", "lstm"])
def test_the_starters_know_their_training_songs(model):
    fingerprints = find_model(model).fingerprints()
    chant = read_draft("la la la la la la la la").lines[0].split()
    assert len(fingerprints.runs) > 10**6 and fingerprints.copied_words(chant).all()


def test_the_pairs_after_a_word_are_counted_as_in_a_line(songs):
    prints, followers = Fingerprints.of(songs), ["the", "my", "zebra", "don't"]
    counted = prints.songs_with_followers("in", word_codes(followers)).tolist()
    assert counted == [prints.songs_with_pairs(["in", word])[0] for word in followers]
    assert counted[0] > 0 == counted[2]
