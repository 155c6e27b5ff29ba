import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CHORUS, LYRICS, VERSE, clean

from popnet.corpus.clean import MAX_SONG_CHARACTERS
from popnet.corpus.record import NotASongError
from popnet.corpus.titles import plain_title
from popnet.song import LABELS, parse_sections


def labels(song):
    return [section.label for section in song.sections]


@pytest.mark.parametrize(
    "dirty",
    [
        f"12 ContributorsTranslationsEspañolPaper Moon Lyrics{LYRICS}3Embed",
        f"Paper Moon Lyrics\n{LYRICS}You might also like1.2KEmbed",
        f"1 ContributorPaper Moon LyricsA song about a moon, and… Read More\xa0{LYRICS}",
        f"{LYRICS}23EmbedShare URLCopyEmbedCopy",
        LYRICS.replace("\n[Ch", "See Ana LiveGet tickets as low as $17You might also like[Ch"),
        LYRICS.replace("\nYou", "\nYou might also likeYou"),
        LYRICS.replace("\n\n", "\n"),
        LYRICS.replace("\n", "\r\n"),
        LYRICS.replace("\n", "  \n"),
        LYRICS.replace("\n", "\n\n"),
        LYRICS.replace("\n", "<br>"),
        LYRICS.replace("\n", "\\n"),
        LYRICS.replace(" at ", "\u2005at\xa0").replace("closed", "clo\u200bsеd"),
        LYRICS.replace("'", "’"),
        LYRICS.replace("'", "?"),
        LYRICS.replace("'", "&#39;"),
        LYRICS.encode().decode("cp1252"),
        LYRICS.replace("tonight", "tonight (oh, yeah)").replace("wait,", "wait (no),"),
        f"[Produced by Ana]\n{LYRICS}\n\n[Guitar Solo]\n\nWritten by: Ana Reyes",
        LYRICS.replace("[Chorus]\n", "[Chorus]\n\n"),
        LYRICS.replace("[Chorus]\n", "[Chorus]\nAna and Bo:\n"),
        LYRICS.replace("[Chorus]\n", "[Chorus] "),
        LYRICS.replace("[Chorus]\n", "Chorus: "),
    ],
)
def test_dirt_goes_and_the_song_stays(dirty):
    assert clean(dirty).text == LYRICS


@pytest.mark.parametrize(
    "line",
    [
        "I was only 22",
        "you might also like me",
        "You might also like me better now",
        "See my sister live her life",
        "Embedded in the dashboard",
        "I forgot the Lyrics to our song",
        "Bridge over the motorway",
        "Hook me up",
        "Chorus girls in feathers",
        "Repeat after me",
        "Drove the X5 home in the X5",
        "Kiss me 2 times",
        "Written by the rain",
        "And then she said:",
        "Break",
        "F**k it, we're f**king fine",
        "Привет, my dear",
    ],
)
def test_real_lines_that_look_like_dirt_stay(line):
    assert clean(f"{line}\n{VERSE}\n{line}").lines == [line, *VERSE.split("\n"), line]


@pytest.mark.parametrize(
    ("written", "label"),
    [
        *((w, "Chorus") for w in ("Chorus:", "CHORUS", "(Hook)", "[Chorus: Ana]", "--Chorus--")),
        *(
            (w, "Verse")
            for w in (
                "[Verse 2: Ana]",
                "Verse Two:",
                "V1",
                "Verse 1a",
                "2nd verse",
                "Verse 1: Ana & Bo",
            )
        ),
        ("[Pre Chorus]", "Pre-Chorus"),
        ("{Middle 8}", "Bridge"),
        ("[Breakdown]", "Interlude"),
    ],
)
def test_labels_are_normalised(written, label):
    song = clean(f"{written}\n{CHORUS}")
    assert (labels(song), song.lines) == ([label], CHORUS.split("\n"))


@pytest.mark.parametrize(
    ("mark", "times"),
    [
        ("[Chorus]", 1),
        ("Repeat chorus", 1),
        ("Chorus again", 1),
        ("Back to the chorus", 1),
        ("Chorus: repeat 2X", 2),
        ("(repeat chorus to fade)", 1),
        ("Chorus x2", 2),
        ("(Chorus) 2X", 2),
        ("[Chorus]\n[x2]", 2),
        ("Repeat chorus three times", 3),
    ],
)
def test_a_recalled_chorus_is_written_out(mark, times):
    song = clean(f"[Chorus]\n{CHORUS}\n\n[Verse]\n{VERSE}\n\n{mark}")
    assert labels(song) == ["Chorus", "Verse", *["Chorus"] * times]
    assert song.sections[-1] == song.sections[0]


def test_repeat_chorus_finds_a_chorus_that_was_never_labelled():
    song = clean(f"{VERSE}\n\n{CHORUS}\n\nMorning came\nAnd nothing changed\n\n(Repeat chorus)")
    assert labels(song) == ["Verse", "Chorus", "Verse", "Chorus"]


@pytest.mark.parametrize("mark", [" x3", " (x3)", " [3x]", " ×3", "(Repeat 3X)"])
def test_a_line_is_repeated_as_marked(mark):
    assert clean(f"Hold the door{mark}\nGoodnight").lines == [*["Hold the door"] * 3, "Goodnight"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_blank_line_under_a_label_adds_no_chorus(gap):
    song = clean(f"[Verse]{gap}{VERSE}\n\n[Chorus]\n\n{CHORUS}\n\n[Chorus]\n\n{CHORUS}")
    assert labels(song) == ["Verse", "Chorus", "Chorus"]


@pytest.mark.parametrize("label", ["Chorus: ", "Chorus - ", "**Chorus:** "])
@pytest.mark.parametrize("line", ["Hold me close", "I Will Come Back Home", "Say it again"])
def test_a_line_beside_its_label_is_sung(label, line):
    assert clean(f"{label}{line}\nTonight").text == f"[Chorus]\n{line}\nTonight"


def test_emphasis_loses_only_its_stars():
    assert clean("I *never* said so\n*laughs*").lines == ["I never said so"]


def test_the_last_section_survives():
    song = clean("[Verse 1]\nOne\n[Pre-Chorus]\nTwo\n[Chorus: Ana]\nThree\n[x2]")
    assert song.lines == ["One", "Two", "Three", "Three"]


def test_asides_stay_on_request():
    assert clean("Go home (go home)\nNow", keep_asides=True).lines[0] == "Go home (go home)"


def test_choruses_are_found_without_their_labels(songs):
    with_chorus = [song for song in songs if labels(song).count("Chorus") > 1]
    assert len(with_chorus) > 30
    for song in with_chorus:
        hidden = clean("\n\n".join("\n".join(s.lines) for s in song.sections), song.title)
        assert [n == "Chorus" for n in labels(hidden)] == [n == "Chorus" for n in labels(song)]


def test_a_song_without_stanza_breaks_is_divided_at_its_chorus(songs):
    song = next(song for song in songs if song.title == "Houseplant")
    assert labels(clean("\n".join(song.lines), song.title)) == [*["Verse", "Chorus"] * 2, "Verse"]


def test_a_song_pasted_twice_is_one_song(songs):
    song = songs[0]
    assert clean(f"{song.text}\n\n{song.text}", song.title).sections == song.sections


@pytest.mark.parametrize(
    ("lyrics", "reason"),
    [
        (f"3 ContributorsFriday Playlist Lyrics{LYRICS}", "wrong page"),
        ("\n".join(f"{n}. Band {n} - Song {n}" for n in range(40)), "wrong page"),
        ("[Instrumental]", "no lyrics"),
        ("Lyrics for this song have yet to be released. Please check back.", "no lyrics"),
        ("la " * MAX_SONG_CHARACTERS, "too long"),
    ],
    ids=range(5),
)
def test_what_is_not_a_song_is_refused(lyrics, reason):
    with pytest.raises(NotASongError) as verdict:
        clean(lyrics)
    assert verdict.value.reason == reason


@pytest.mark.parametrize("note", [" (Live)", " - 2011 Remaster", " [feat. Ana]", " (with Ana)"])
def test_release_notes_leave_a_title(note):
    assert plain_title(f"Paper Moon{note}") == "Paper Moon"


@pytest.mark.parametrize(
    "title", ["Home (With You)", "Live", "Go (Live Your Life)", "Run (For Cover)"]
)
def test_a_titles_own_words_stay(title):
    assert plain_title(title) == title


@pytest.mark.parametrize("piece", ["(", "[", " ", "1", "a\n\n", "é", "*a", "See ", "Aa ", "a x9\n"])
def test_no_text_within_the_limit_stalls_cleaning(piece):
    started = time.process_time()
    clean("la\n" + piece * ((MAX_SONG_CHARACTERS - 9) // len(piece)) + "la:")
    assert time.process_time() - started < 5  # a guard against quadratic patterns, not a benchmark


PIECES = [
    "\n",
    "\n\n",
    " ",
    "[",
    "]",
    "(",
    ")",
    "Chorus",
    "Verse 1",
    "x2",
    ":",
    "repeat",
    "moon",
    ",",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gives_a_well_formed_song_or_a_reason(text):
    try:
        song = clean(text)
    except NotASongError as verdict:
        assert verdict.reason in ("no lyrics", "wrong page")
        return
    assert song.lines
    assert all(section.label in LABELS and section.lines for section in song.sections)
    assert parse_sections(song.text) == song.sections
