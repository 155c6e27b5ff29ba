import csv
import json
import sys
from dataclasses import replace

import pytest
from support import CHORUS, VERSE, clean, run, write_songs

from popnet import Selection, read_songs
from popnet.corpus.duplicates import find_duplicates
from popnet.corpus.splits import split_songs
from popnet.corpus.tasks import task_targets
from popnet.song import Section, Song, render_sections
from popnet.storage import atomic_folder

SPANISH = "La luna de papel se cae sobre la ciudad\nY nadie quiere decirme dónde estás esta noche"


def titles(source, **selection):
    return [song.title for song in read_songs(source, selection=Selection(**selection))]


def test_forty_labelled_sample_songs(songs):
    assert len(songs) == 40
    assert all("model-written" in song.artist for song in songs)


def test_the_three_datasets_open_and_share_one_split(popnet, tmp_path, songs):
    from datasets import load_dataset

    status, out, _ = popnet("prepare", "--output", tmp_path / "out")
    assert status == 0 and "Kept 40 songs" in out
    expected = {name: held for name, held in split_songs(songs).items() if held}
    for task in ("line", "verse", "song"):
        dataset = load_dataset(str(tmp_path / "out"), task, cache_dir=str(tmp_path / "cache"))
        assert {name: set(rows["title"]) for name, rows in dataset.items()} == {
            name: {song.title for song in held} for name, held in expected.items()
        }
    assert list(dataset["train"]["lyrics"]) == [song.text for song in expected["train"]]
    assert set(read_songs(tmp_path / "out")) == set(songs)


def test_what_each_task_learns():
    song = clean(f"[Verse]\n{VERSE}\n[Chorus]\n{CHORUS}\n[Verse]\n{VERSE}\n[Chorus]\n{CHORUS}")
    assert [render_sections(t) for t in task_targets(song, "verse")] == [VERSE]
    assert render_sections(*task_targets(song, "line")) == "Paper moon, hang low for me"


def test_a_song_keeps_its_split_when_others_are_added(songs):
    few, many = split_songs(songs[:15], 0.2, 0.2), split_songs(songs, 0.2, 0.2)
    assert all(few.values()) and all(set(few[name]) <= set(many[name]) for name in few)


def test_copies_become_one_song_and_the_original_stays(popnet, tmp_path, songs):
    song = songs[0]
    live = clean(song.text.replace(" the ", " a ", 2), song.title)
    listing = Section("Verse", tuple(f"{n}. Band - Song {n}" for n in range(40)))
    source = write_songs(
        tmp_path / "in.jsonl",
        [
            replace(live, title=f"{song.title} (Live)"),
            song,
            replace(song, sections=song.sections * 2),
            replace(song, title="Another Name", artist="A Cover Band"),
            Song("=HYPERLINK(1)", (listing,)),
        ],
    )
    _, out, _ = popnet("prepare", source, "--output", tmp_path / "out")
    assert read_songs(tmp_path / "out") == [song]
    assert "3  duplicate" in out and "1  wrong page" in out
    with (tmp_path / "out" / "dropped.csv").open(encoding="utf-8-sig") as file:
        dropped = list(csv.DictReader(file))
    assert len(dropped) == 4 and dropped[0]["title"] == "'=HYPERLINK(1)"


def test_a_medley_does_not_take_its_songs_with_it(songs):
    medley = Song("Medley", songs[0].sections + songs[1].sections)
    assert find_duplicates([songs[0], songs[1], medley]) == {2: 0}


def test_a_finished_song_is_kept_over_its_first_idea(tmp_path, songs):
    idea = Song("An idea", songs[0].sections[:1])
    assert titles(write_songs(tmp_path / "a.jsonl", [idea, songs[0]])) == [songs[0].title]


def test_hundreds_of_copies_of_one_song(songs):
    assert find_duplicates([songs[0]] * 300) == dict.fromkeys(range(1, 300), 0)


def test_a_writers_short_and_repetitive_songs_survive(tmp_path):
    (tmp_path / "Tiny.txt").write_text("Stay\nPlease")
    (tmp_path / "Chant.txt").write_text("La la la la la la\n" * 20 + "Zumba")
    (tmp_path / "Other Chant.txt").write_text("La la la la la la\n" * 20 + "Goodbye to the harbour")
    assert titles(tmp_path) == ["Chant", "Other Chant", "Tiny"]


def test_length_outliers_leave_a_scrape(tmp_path, songs):
    stubs = [Song(f"Stub {n}", (Section("Verse", (f"Track number {n}",)),)) for n in range(500)]
    epic = Song("Epic", (Section("Verse", tuple(f"and on it goes {n}" for n in range(400))),))
    assert titles(write_songs(tmp_path / "a.jsonl", [songs[0], epic, *stubs])) == [songs[0].title]


def test_languages(tmp_path, songs):
    source = write_songs(tmp_path / "a.jsonl", [songs[0], clean(SPANISH, "Luna")])
    assert titles(source) == [songs[0].title]
    assert titles(source, languages=("es",)) == ["Luna"]
    assert len(titles(source, languages=("all",))) == 2


def test_filters(tmp_path, songs):
    names = [
        ("Beyonce", "Rock/Pop"),
        ("Beyoncé feat. Bo", "folk"),
        ("Bo", "metal"),
        ("Bo", "country"),
    ]
    four = [
        replace(s, title=str(n), artist=a, genre=g)
        for n, (s, (a, g)) in enumerate(zip(songs, names, strict=False))
    ]
    source = write_songs(tmp_path / "a.jsonl", four)
    assert titles(source, artists=("paper",)) == ["0", "1"]
    assert titles(source, songs_per_artist=1) == ["0", "2"]
    assert titles(source, genres=("country-pop",)) == ["0", "1", "3"]
    assert titles(source, genres=("Metal",), artists=("bo",)) == ["2"]


def test_prepare_replaces_only_its_own_output(popnet, tmp_path):
    out = tmp_path / "out"
    assert popnet("prepare", "--output", out)[0] == popnet("prepare", "--output", out)[0] == 0
    assert "also a source" in popnet("prepare", out, "--output", out)[2]
    card = (out / "README.md").read_bytes()
    (out / "README.md").write_text("my card")
    assert "has been changed" in popnet("prepare", "--output", out)[2]
    (out / "README.md").write_bytes(card)
    (out / "notes.txt").write_text("mine")
    for folder in (out, tmp_path):
        status, _, error = popnet("prepare", "--output", folder)
        assert status == 1 and "did not write" in error
    assert (out / "notes.txt").read_text() == "mine"


def test_an_output_inside_its_source_is_not_read_back(popnet, tmp_path, songs):
    for kept in (3, 2):
        write_songs(tmp_path / "a.jsonl", songs[:kept])
        assert f"Kept {kept} songs" in popnet("prepare", tmp_path, "--output", tmp_path / "out")[1]


def test_a_failed_write_leaves_the_old_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "old").touch()
    with pytest.raises(OSError), atomic_folder(tmp_path / "out") as partial:
        (partial / "new").touch()
        raise OSError
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["out", "old"]


def test_a_later_format_is_refused(popnet, tmp_path):
    (tmp_path / "popnet.json").write_text(json.dumps({"kind": "dataset", "format_version": 99}))
    assert "upgrade PopNet" in popnet("analyze", tmp_path, "--output", tmp_path / "a.html")[2]


def test_reading_and_help_never_load_torch():
    program = (
        "import sys, contextlib, popnet, popnet.cli; popnet.read_songs()\n"
        "for command in [[], ['write'], ['train', 'gpt2'], ['demo'], ['analyze'], ['collect']]:\n"
        "    with contextlib.suppress(SystemExit): popnet.cli.main([*command, '--help'])\n"
        "print('torch' in sys.modules)"
    )
    assert run(sys.executable, "-c", program).stdout.endswith("False\n")
