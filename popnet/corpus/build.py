"""Read, clean, select and de-duplicate: sources in, a corpus out."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm.auto import tqdm

from popnet.corpus.clean import clean_record
from popnet.corpus.duplicates import find_duplicates
from popnet.corpus.prepared import is_prepared, load_prepared
from popnet.corpus.read import Source, locate_source, read_file, source_files
from popnet.corpus.record import Dropped, NotASongError, Record
from popnet.corpus.selection import SCRAPE_SONGS, Selection
from popnet.corpus.titles import is_other_version, title_key
from popnet.errors import PopNetError
from popnet.locate import SAMPLE_SONGS
from popnet.song import Song

logger = logging.getLogger(__name__)

_MAX_NAMED = 10


@dataclass(frozen=True)
class Corpus:
    songs: list[Song]
    dropped: list[Dropped]

    def counts(self) -> dict[str, int]:
        """How many songs or files were dropped for each reason, commonest first."""
        return dict(Counter(entry.reason for entry in self.dropped).most_common())

    def summary(self) -> str:
        """Counts by reason. Files that were not read are named, and all else if there is little."""
        lines = [f"Kept {len(self.songs):,} songs and dropped {len(self.dropped):,}."]
        lines += [f"{count:>8,}  {reason}" for reason, count in self.counts().items()]
        few = len(self.dropped) <= _MAX_NAMED
        named = [entry for entry in self.dropped if few or entry.reason == "unreadable"]
        return "\n".join(lines + [str(entry) for entry in named[:_MAX_NAMED]])


@dataclass(frozen=True, slots=True)
class _Found:
    song: Song
    place: str
    is_other_version: bool = False
    has_labels: bool = True


def read_songs(*sources: Source, selection: Selection | None = None) -> list[Song]:
    """The clean songs in files, folders or Hub datasets; with no source, the sample songs.

    What was left out, and why, is logged as a warning.
    """
    corpus = build_corpus(sources, selection or Selection())
    if corpus.dropped:
        logger.warning("%s", corpus.summary())
    return corpus.songs


def read_generated(sources: Sequence[Source]) -> tuple[list[Song], str]:
    """A model's lyrics, with every loop and copy left in, and a note on any that were blank."""
    everything = Selection(languages=("all",), min_words=1, max_words=10**6, keep_duplicates=True)
    corpus = build_corpus(sources, everything)
    return corpus.songs, corpus.summary() if corpus.dropped else ""


def build_corpus(sources: Sequence[Source], selection: Selection) -> Corpus:
    roots = [locate_source(source) for source in sources or [SAMPLE_SONGS]]
    found, dropped = [], []
    entries = (entry for root in roots for entry in _read_source(root, selection))
    for entry in tqdm(entries, "Reading", unit=" songs", delay=2, leave=False, disable=None):
        if isinstance(entry, Dropped):
            dropped.append(entry)
        else:
            found.append(entry)

    if not selection.keep_duplicates and (len(roots) > 1 or not is_prepared(roots[0])):
        found, copies = _without_copies(found)
        dropped += copies
    songs = []
    for entry, over in zip(found, selection.over_quota([e.song for e in found]), strict=True):
        if over:
            dropped.append(_drop(entry.song, entry.place, "over the artist's quota"))
        else:
            songs.append(entry.song)
    corpus = Corpus(songs, dropped)
    if not songs:
        counts = ", ".join(f"{reason}: {count:,}" for reason, count in corpus.counts().items())
        why = f" ({counts}). {dropped[0]}" if dropped else "."
        raise PopNetError(f"No songs were kept from {', '.join(map(str, sources or roots))}{why}")
    return corpus


def _read_source(root: Path, selection: Selection) -> Iterator[_Found | Dropped]:
    if is_prepared(root):
        songs = load_prepared(root)
        if (
            selection.songs_per_artist
        ):  # stored by split, an artist's first would all be training songs
            songs.sort(key=lambda song: song.title)
        for song in songs:
            try:
                selection.check_names(song)
                yield _Found(song, str(root))
            except NotASongError as verdict:
                yield _drop(song, str(root), verdict.reason, verdict.detail)
        return
    for path in source_files(root):
        records = read_file(path, selection.columns)
        scraped = len(records) >= SCRAPE_SONGS
        records.reverse()
        while records:  # popping frees each raw text as its clean one is made
            record = records.pop()
            yield record if isinstance(record, Dropped) else _clean(record, selection, scraped)


def _clean(record: Record, selection: Selection, scraped: bool) -> _Found | Dropped:
    try:
        song = clean_record(record, selection.keep_asides)
        selection.check_names(song)
        selection.check_lyrics(song, scraped)
    except NotASongError as verdict:
        return _drop(record, record.place, verdict.reason, verdict.detail)
    return _Found(song, record.place, is_other_version(record.title), "[Verse" in record.lyrics)


def _without_copies(found: list[_Found]) -> tuple[list[_Found], list[Dropped]]:
    """Keeps the title that most copies have, the original over a remix, and the fullest text."""
    titles = [title_key(entry.song.title) for entry in found]
    holders = Counter(titles)
    order = sorted(
        range(len(found)),
        key=lambda i: (-holders[titles[i]], found[i].is_other_version, -_fullness(found[i])),
    )
    ranked = find_duplicates([found[index].song for index in order])
    copies = {order[copy]: found[order[kept]] for copy, kept in ranked.items()}
    dropped = [
        _drop(found[i].song, found[i].place, "duplicate", f"of {kept.song.title!r} ({kept.place})")
        for i, kept in sorted(copies.items())
    ]
    return [entry for index, entry in enumerate(found) if index not in copies], dropped


def _fullness(entry: _Found) -> float:
    """A copy that has its own labels, or sings its title, is worth one that is a little longer."""
    text = " ".join(dict.fromkeys(entry.song.lines))
    sings_title = entry.song.title.lower() in text.lower()
    return len(text) * 1.25 ** (entry.has_labels + sings_title)


def _drop(song: Song | Record, place: str, reason: str, detail: str = "") -> Dropped:
    return Dropped(reason, song.title[:200], song.artist[:200], place, detail)
