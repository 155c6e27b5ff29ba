"""Time `prepare` and `analyze` on a corpus and on a large one made from it."""

import json
import random
import tempfile
from itertools import cycle, islice
from pathlib import Path

from measuring import POPNET, arguments, median_seconds, run_process

from popnet import Song, read_songs


def write_distinct_songs(songs: list[Song], count: int, path: Path) -> None:
    """Shuffling each line's words keeps a song's form, vocabulary and page junk, but no run."""
    with path.open("w") as file:
        for number, song in enumerate(islice(cycle(songs), count)):
            rng, lines = random.Random(number), song.text.split("\n")
            shuffled = {line: line for line in lines}
            for line in shuffled:
                if not line.startswith("["):
                    shuffled[line] = " ".join(rng.sample(words := line.split(), len(words)))
            title, text = f"{song.title} {number}", "\n".join(map(shuffled.__getitem__, lines))
            lyrics = f"3 Contributors{title} Lyrics{text}You might also like7Embed"
            row = {"title": title, "artist": song.artist, "genre": song.genre, "lyrics": lyrics}
            print(json.dumps(row), file=file)


def thesis_analysis(songs: list[Song]) -> None:
    """NLTK tokens and stems for each song, then scikit-learn."""
    from nltk.stem import PorterStemmer
    from nltk.tokenize import RegexpTokenizer
    from sklearn.feature_extraction.text import TfidfVectorizer

    tokenize, stem = RegexpTokenizer(r"\w+").tokenize, PorterStemmer().stem
    stems = [[stem(token) for token in tokenize(" ".join(song.lines).lower())] for song in songs]
    [len(set(song)) / len(song) for song in stems]
    TfidfVectorizer(analyzer=list, norm=None).fit_transform(stems).sum(1)


def popnet_analysis(songs: list[Song]) -> None:
    from popnet.analysis.stems import count_stems

    stems = count_stems(songs)
    _ = stems.repetition_scores, stems.tfidf().sum(1)


def time_commands(source: Path, folder: Path) -> None:
    report = ("--output", folder / "report.html")
    for name, command in {
        "prepare": ("prepare", source, "--output", folder / "prepared"),
        "analyze the prepared folder": ("analyze", folder / "prepared", *report),
    }.items():
        done = run_process(POPNET, *command)
        kept = done.output.partition("\n")[0]
        print(f"{name}: {done.seconds:.1f} s, {done.peak_mb:,.0f} MB. {kept}", flush=True)


if __name__ == "__main__":
    options = arguments(__doc__, large=130_000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        time_commands(options.data, folder)
        raw = run_process(POPNET, "analyze", options.data, "--output", folder / "report.html")
        print(f"analyze the raw rows: {raw.seconds:.1f} s")
        songs = read_songs(folder / "prepared")
        if options.large:
            write_distinct_songs(songs, options.large, folder / "large.jsonl")
            time_commands(folder / "large.jsonl", folder)
        jobs = {"thesis": thesis_analysis, "popnet": popnet_analysis}
        for job in jobs.values():
            job(songs[:10])
        seconds = median_seconds({n: lambda job=job: job(songs) for n, job in jobs.items()}, 1)
        print(f"stems and scores: {seconds}, {seconds['thesis'] / seconds['popnet']:.1f} times")
