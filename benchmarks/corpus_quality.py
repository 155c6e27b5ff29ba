"""Check a prepared corpus for junk and leaks, and score chorus inference on labelled songs.

The patterns and the run counting here are written apart from the cleaner's own.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path

from measuring import arguments

from popnet import Section, Song, read_songs
from popnet.corpus.characters import repair_characters
from popnet.corpus.form import infer_form
from popnet.corpus.page import split_heading, strip_page_junk
from popnet.corpus.read import read_file
from popnet.corpus.record import Record
from popnet.corpus.sections import read_sections
from popnet.corpus.splits import split_songs

JUNK = {
    "heading": r"\d Contributor|Translations[A-Z]|\A.* Lyrics\b",
    "embed": r"Embed(?![a-z])",
    "suggestion": r"You might also like",
    "advert": r"tickets as low as",
    "odd space": r"[\u00a0\u2000-\u200c\u202f\u205f\ufeff]",
    "Cyrillic in a word": r"[a-z][\u0400-\u04ff]|[\u0400-\u04ff][a-z]",
    "label as a line": r"(?im)^\W*(repeat )?(pre-?)?(chorus|verse|bridge)\W*(\d|one|two)?\W*$",
    "bracket": r"[\[\]]",
    "repeat mark": r"(?im)\b(x ?[2-9]|[2-9] ?x)\W*$|^\W*repeat (chorus|verse|hook|\d)",
}


def report_junk(songs: list[Song]) -> None:
    found = {
        name: {song for song in songs if re.search(pattern, "\n".join([*song.lines, song.title]))}
        for name, pattern in JUNK.items()
    }
    found["length"] = {s for s in songs if not 30 <= len(" ".join(s.lines).split()) <= 1500}
    dirty = set().union(*found.values())
    counts = {name: len(held) for name, held in found.items() if held}
    print(f"junk: {len(dirty)} of {len(songs):,} songs ({len(dirty) / len(songs):.2%}) {counts}")


def runs(song: Song) -> Counter[int]:
    words = re.findall(r"\w+", " ".join(song.lines).lower().replace("'", ""))
    return Counter(hash(tuple(words[start : start + 6])) for start in range(len(words) - 5))


def report_leaks(songs: list[Song]) -> None:
    splits, holders = split_songs(songs), defaultdict(list)
    for index, song in enumerate(splits["train"]):
        for run in runs(song):
            holders[run].append(index)
    shares = []
    for song in splits["validation"] + splits["test"]:
        own = runs(song)
        for weights in (own, Counter(set(own))):
            shared = Counter(i for run in weights.elements() for i in holders.get(run, ()))
            shares.append(max(shared.values(), default=0) / weights.total())
    print(f"most 6-word runs that a held-out song shares with a training song: {max(shares):.0%}")


def report_choruses(source: Path, songs: list[Song]) -> None:
    """On the test songs whose source labels every stanza, with a chorus among them."""
    test_songs = {(song.title, song.artist) for song in split_songs(songs)["test"]}
    labelled = {}
    for record in read_file(source, {}):
        if isinstance(record, Record) and (record.title, record.artist) in test_songs:
            text = split_heading(record.title, repair_characters(record.lyrics))[1]
            sections = [s for s in read_sections(strip_page_junk(text)) if s.lines]
            labels = [section.label for section in sections]
            if all(labels) and "Chorus" in labels:
                labelled[record.title] = sections
    outcomes: Counter[tuple[bool, bool]] = Counter()
    for title, sections in labelled.items():
        guessed = infer_form(title, [Section("", section.lines) for section in sections])
        for guess, truth in zip(guessed, sections, strict=True):
            outcomes[guess.label == "Chorus", truth.label == "Chorus"] += 1
    hits, right = outcomes[True, True], outcomes[True, True] + outcomes[False, False]
    print(
        f"chorus or not, on {outcomes.total():,} stanzas of {len(labelled)} songs: "
        f"accuracy {right / outcomes.total():.1%}, "
        f"precision {hits / (hits + outcomes[True, False]):.1%}, "
        f"recall {hits / (hits + outcomes[False, True]):.1%}"
    )


if __name__ == "__main__":
    source = Path(arguments(__doc__).data)
    songs = read_songs(source)
    report_junk(songs)
    report_leaks(songs)
    report_choruses(source, songs)
