import re

import pytest

from popnet import PopNetError, Section, Song, export, read_draft
from popnet.corpus.drafts import read_draft_file
from popnet.exports import FORMATS

SONG = Song(
    "Café Moon",
    (
        Section("Verse", ("The café closed at nine (at nine)",)),
        Section("Pre-Chorus", ("And I waited",)),
        Section("Chorus", ("Hang low for me", "Don't fall")),
        Section("Bridge", ("Over the river",)),
        Section("Chorus", ("Hang low for me", "Don't fall")),
        Section("Outro", ("The last line",)),
    ),
)


@pytest.mark.parametrize(
    ("format", "name"), [("text", "x.txt"), ("chordpro", "x.cho"), ("suno", "Café Moon.txt")]
)
def test_a_song_comes_back_from_its_export(popnet, tmp_path, format, name):
    (tmp_path / name).write_text(export(SONG, format), encoding="utf-8")
    assert read_draft_file(str(tmp_path / name)) == SONG
    assert read_draft(export(SONG, format)).sections == SONG.sections
    assert format == "suno" or read_draft(export(SONG, format)).title == SONG.title
    assert popnet("export", tmp_path / name, "--format", "yue")[1] == export(SONG, "yue")


def test_yue_gets_only_the_tags_that_it_reads():
    tags = re.findall(r"\[(.*)\]", export(SONG, "yue"))
    assert tags == ["verse", "verse", "chorus", "bridge", "chorus", "outro"]


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"text"}))
def test_every_line_survives_and_none_becomes_a_tag(format):
    assert all(line in export(SONG, format).split("\n") for line in SONG.lines)
    odd = export(Song("{a}", (Section("", ("[Chorus] of {birds}", "#1 fan")),)), format)
    assert "(Chorus) of (birds)" in odd and (format != "chordpro" or "\n#" not in odd)


def test_a_song_too_long_for_a_generator_is_refused():
    with pytest.raises(PopNetError, match="ace-step takes 4,096"):
        export(Song("Long", SONG.sections * 30), "ace-step")


def test_repeat_marks_and_singers_are_read(popnet, tmp_path):
    (tmp_path / "a.txt").write_text("[Verse 1]\nOne\n[Pre-Chorus]\nTwo\n[Chorus: Ana]\nThree\n[x2]")
    sung = popnet("export", tmp_path / "a.txt", "--format", "suno")[1]
    assert re.findall(r"^\w+", sung, re.MULTILINE) == ["One", "Two", "Three", "Three"]
