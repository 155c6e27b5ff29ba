import csv
import gzip
import io
import json
import zipfile

import docx
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback_hub import Hub, environment
from support import BIN, CHORUS, LYRICS, VERSE, run, serve, write_songs

from popnet import PopNetError, Selection, read_songs
from popnet.corpus.formats import files, tables
from popnet.corpus.read import read_file

HEADER = ["title", "artist", "lyrics"]
ROWS = [
    ["Paper Moon", "Ana", LYRICS],
    ["1989", "Bo", '[Verse 1]\nShe said, "go"; I went\nAnd that was all'],
    ["NA", "None", "[Verse 1]\nNothing here but weather\nNothing there but time"],
]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_rows(songs):
    return [[song.title, song.artist, song.text] for song in songs]


def read(tmp_path, name, content, **selection):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return as_rows(read_songs(tmp_path / name, selection=Selection(**selection)))


CLEAN = table([HEADER, *ROWS])
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "\n".join(map(json.dumps, OBJECTS))
GENIUS = [{"title": t, "primary_artist": {"name": a}, "lyrics": text} for t, a, text in ROWS]
FILES = {
    "clean.csv": CLEAN,
    "semicolons.csv": table([HEADER, *ROWS], delimiter=";"),
    "tabs.tsv": table([HEADER, *ROWS], delimiter="\t"),
    "quoted.csv": table([HEADER, *ROWS], quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "cp1252.CSV": CLEAN.encode("cp1252"),
    "header.csv": table([["Song Name", " ARTIST_NAME", "Text"], *ROWS]),
    "titled.csv": table([["My songs and lyrics"], [], HEADER, ROWS[0], ["", "", ""], *ROWS[1:]]),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "songs.jsonl": LINES + "\n\n",
    "songs.jsonl.gz": gzip.compress(LINES.encode()),
    "lines.json": LINES,
    "list.json": json.dumps(OBJECTS).encode("utf-8-sig"),
    "artist.json": json.dumps({"name": "Ana", "songs": GENIUS}),
    "album.json": json.dumps({"name": "LP", "tracks": [{"song": song} for song in GENIUS]}),
    "2018.json": json.dumps({"artists": [{"artist": "Ana", "songs": OBJECTS}]}),
}


@pytest.mark.parametrize("name", FILES)
def test_each_way_of_saving_gives_the_same_songs(tmp_path, name):
    assert read(tmp_path, name, FILES[name]) == ROWS


def test_xlsx(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My songs"], [], HEADER, ROWS[0], [1989, *ROWS[1][1:]], ROWS[2]]:
        book.active.append(row)
    book.create_sheet("Empty")
    book.save(tmp_path / "songs.xlsx")
    assert as_rows(read_songs(tmp_path / "songs.xlsx")) == ROWS


def test_parquet(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(OBJECTS), tmp_path / "songs.parquet")
    assert as_rows(read_songs(tmp_path / "songs.parquet")) == ROWS


def test_json_keyed_by_title(tmp_path):
    assert read(tmp_path, "a.json", json.dumps({"Song": LYRICS})) == [["Song", "", LYRICS]]


def test_azlyrics_lines_and_unescaped_quotes(tmp_path):
    lines = ["the bus was late", 'she said "never mind"', "we walked", "it rained", "we swam"]
    text = f'"ARTIST_NAME","SONG_NAME","LYRICS"\n"ana","late",", {", ".join(lines)}"\n'
    assert read(tmp_path, "az.csv", text) == [["late", "ana", "\n".join(["[Verse 1]", *lines])]]


def test_an_artist_list_gives_its_first(tmp_path):
    text = table([["track", "artist", "lyrics"], ["Paper Moon", "['Ana', 'Bo']", LYRICS]])
    assert read(tmp_path, "a.csv", text) == ROWS[:1]


@given(
    st.lists(st.text('ab ,;"\n', min_size=1, max_size=12), min_size=1, max_size=4), st.booleans()
)
def test_any_well_formed_cell_is_read_as_written(tmp_path_factory, cells, quote_all):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    rows = [["title", "lyrics"], *(["t", f"x{cell}"] for cell in cells)]
    path.write_text(table(rows, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL))
    assert [record.lyrics for record in read_file(path, {})] == [row[1] for row in rows[1:]]


ONE_SONG = {
    "Ana - Paper Moon.txt": LYRICS,
    "03 - Ana - Paper Moon.txt": LYRICS.replace("\n", "\r\n").encode("utf-16"),
    "paper_moon.txt": f"Paper Moon\nby Ana\n\n{LYRICS}",
    "draft.txt": f"Title: Paper Moon\nArtist: Ana\n\n{LYRICS}",
    "Ana - Paper Moon .txt": LYRICS.replace("]\n", "]\nG    D/F#   Em7\n"),
    "Ana - Paper Moon - v2.txt": f"Paper Moon\n{LYRICS}",
    "2024-05-03 - idea.txt": f"Paper Moon\n=====\n\nKey of G\nDate: May\nArtist: Ana\n\n{LYRICS}",
    "paper moon final.txt": f"Paper Moon\nWords and music by Ana\n(c) 2024 Ana\n\n{LYRICS}",
    "Ana - Paper Moon - chords.txt": f"Intro: G - D (x2)\ne|--0--3--|\n\n{LYRICS}\nN.C.\nAm7b5",
    "c.md": f"# Paper Moon\nby Ana\n\n<center>\n{LYRICS}\n</center>",
    "a.md": f"# Paper Moon\nby Ana\n\n## Verse 1\n{VERSE}\n\n**Chorus**\n> *{CHORUS}*",
    "b.md": f"---\ntitle: Paper Moon\nartist: Ana\ntags: [a]\n---\n{LYRICS}",
    "a.cho": (
        "{t:Paper Moon}\n{artist: Ana}\n# a note\n{sot}\ne|--3--|\n{eot}\n"
        + VERSE.replace("tonight", "to[G]night")
        + "\n{soc}\n[C] [G]\n[Am]"
        + CHORUS
        + "\n{eoc}"
    ),
}


@pytest.mark.parametrize("name", ONE_SONG)
def test_one_song_a_file(tmp_path, name):
    assert read(tmp_path, name, ONE_SONG[name]) == ROWS[:1]


@pytest.mark.parametrize("separator", ["\n", "\n\n"], ids=["a line each", "a stanza each"])
def test_word_paragraphs(tmp_path, separator):
    document = docx.Document()
    document.add_heading("Paper Moon", 0)
    for paragraph in LYRICS.split(separator):
        document.add_paragraph(paragraph)
    document.save(tmp_path / "Ana - idea.docx")
    assert as_rows(read_songs(tmp_path)) == ROWS[:1]


def test_words_in_a_word_table_are_read(tmp_path):
    document = docx.Document()
    document.add_table(1, 1).cell(0, 0).text = LYRICS
    document.save(tmp_path / "Ana - Paper Moon.docx")
    assert as_rows(read_songs(tmp_path)) == ROWS[:1]


@pytest.mark.parametrize("line", ["By Monday", "Paper moon"])
def test_an_opening_line_that_looks_like_a_heading_is_sung(tmp_path, line):
    assert (
        read(tmp_path, "Paper Moon.txt", f"{line}\n{VERSE}")[0][2] == f"[Verse 1]\n{line}\n{VERSE}"
    )


def test_lrc_lines_follow_their_times(tmp_path):
    text = (
        "[ti:Go]\n[ar:Ana]\n[00:00.00]Go - Ana\n[00:09.5][01:00]Go <00:10.00>on\n[00:09.25]Wait\n"
    )
    text += "[00:09.30]「等」\n[00:30.00]Then what\n"
    assert read(tmp_path, "a.lrc", text) == [
        ["Go", "Ana", "[Verse 1]\nWait\nGo on\nThen what\nGo on"]
    ]


def test_an_ambiguous_column_must_be_named(tmp_path):
    text = table([["title", "text", "words"], ["Paper Moon", "notes", LYRICS]])
    with pytest.raises(PopNetError, match=r"'text' or 'words'.*--column lyrics=NAME"):
        read(tmp_path, "a.csv", text)
    assert read(tmp_path, "a.csv", text, columns={"lyrics": "Words"})[0][2] == LYRICS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "title,year\nGo,1999", "no column for the lyrics"),
        (
            "a.csv",
            'title,lyrics\nGo,"never closed\nStop,here',
            "row 2: unreadable (a quotation mark is never closed",
        ),
        ("a.csv", "title,lyrics\nGo,one, two", "3 cells under 2 columns"),
        ("a.json", '{"title": ', "Expecting value"),
        ("a.xlsx", "plain text", "not a zip"),
        ("a.pdf", "%PDF", "does not read .pdf"),
        ("a.txt", "", "no lyrics"),
    ],
)
def test_a_bad_file_is_named_and_the_rest_are_read(tmp_path, caplog, name, content, cause):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "good.csv").write_bytes(CLEAN.encode())
    (tmp_path / name).write_text(content)
    assert as_rows(read_songs(tmp_path)) == ROWS
    assert name in caplog.text and cause in caplog.text


def test_one_bad_line_costs_only_that_line(tmp_path, caplog):
    assert read(tmp_path, "a.jsonl", "{oops\n" + LINES) == ROWS
    assert "line 1" in caplog.text


def test_oversized_files_are_refused_unread(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    bomb = b"\0" * (files.MAX_SONG_FILE_BYTES + 1)
    (tmp_path / "bomb.txt.gz").write_bytes(gzip.compress(bomb, 1))
    for name in ("bomb.docx", "bomb.xlsx"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("document.xml", bomb)
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", files.MAX_SONG_FILE_BYTES)
    for path in tmp_path.iterdir():
        assert "more than the limit" in read_file(path, {})[0].detail, path


def test_a_missing_source_is_named(tmp_path):
    with pytest.raises(PopNetError, match=r"no file or folder .*nowhere"):
        read_songs(tmp_path / "nowhere")


def test_hub_ids(tmp_path, songs):
    (tmp_path / "repo").mkdir()
    write_songs(tmp_path / "repo" / "train.jsonl", songs[:5])
    hub = Hub()
    hub.add("dataset", "me/songs", tmp_path / "repo")
    with serve(hub.answer) as url:

        def popnet(*arguments):
            variables = environment(url, tmp_path / "hub")
            return run(BIN / "popnet", *arguments, check=False, cwd=tmp_path, **variables)

        assert "Kept 5 songs" in popnet("prepare", "me/songs").stdout
        misspelt = popnet("prepare", "me/snogs").stderr
        assert (
            "me/snogs is neither a folder nor a dataset" in misspelt and "Traceback" not in misspelt
        )
    assert "Kept 5 songs" in popnet("prepare", "me/songs").stdout, "the cached copy serves offline"
