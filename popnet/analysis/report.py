"""The analysis as HTML, for the saved report and the Corpus tab alike."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from popnet.analysis import plots
from popnet.analysis.compare import CorpusAnalysis
from popnet.analysis.stems import StemCounts, count_stems
from popnet.errors import PopNetError
from popnet.song import Song
from popnet.storage import atomic_file

_CHARTED, _LISTED_STEMS, _ARTISTS_A_GENRE = 15, 10, 5
_MAX_LISTED_ARTISTS = 5000
_ARTISTS_IN_VIEW = 20
_SIGNATURE = b"<title>PopNet corpus report</title>"


def check_report_path(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            if _SIGNATURE not in file.read(300):
                raise PopNetError(f"{path} is not a PopNet report; name another output.")


def save_report(
    path: Path, analysis: CorpusAnalysis, like: str | None, generated: Sequence[Song] = ()
) -> None:
    """One file that loads nothing from anywhere."""
    nearest = nearest_html(analysis, like)
    page = _macros().page(
        [distributions_html(analysis, generated), overview_html(analysis), nearest]
    )
    with atomic_file(path) as file:
        file.write(page.encode())


def report_style() -> str:
    return str(_macros().style())


def distributions_html(analysis: CorpusAnalysis, generated: Sequence[Song] = ()) -> str:
    sets = {"corpus": analysis.stems} | ({"generated": count_stems(generated)} if generated else {})
    measures = {
        "words a song": {name: stems.lengths for name, stems in sets.items()},
        "repetition score": {name: stems.repetition_scores for name, stems in sets.items()},
        "TF-IDF song score": {name: s.song_scores(analysis.stems) for name, s in sets.items()},
    }
    charts = [plots.histogram(series, unit) for unit, series in measures.items()]
    totals = {name: _totals(stems) for name, stems in sets.items()}
    return str(_macros().distributions(totals, charts))


def overview_html(analysis: CorpusAnalysis) -> str:
    stems = analysis.stems
    genres = dict(islice(analysis.genres.items(), _CHARTED))
    charted = dict(islice(analysis.artists.items(), _CHARTED))
    idf = stems.idf()
    # Among equally rare stems, those sung most often are words rather than typing errors.
    by_rarity = np.lexsort((stems.counts.sum(0), idf))
    common, rare = (
        [(stems.stems[i], f"{stems.songs_with_stem[i]:,}", f"{idf[i]:.2f}") for i in order]
        for order in (by_rarity[:_LISTED_STEMS], by_rarity[::-1][:_LISTED_STEMS])
    )
    words = [
        (name, len(songs), ", ".join(analysis.distinctive_words(songs)))
        for name, songs in islice(analysis.artists.items(), _MAX_LISTED_ARTISTS)
    ]
    scores = {
        "repetition score": stems.repetition_scores,
        "TF-IDF song score": stems.song_scores(stems),
    }
    return str(
        _macros().overview(
            genre_chart=plots.bar_chart({name: len(s) for name, s in genres.items()}, "songs"),
            top_artists=[(name, _top_artists(analysis, songs)) for name, songs in genres.items()],
            box_plots=[
                plots.box_plot({name: values[songs] for name, songs in charted.items()}, unit)
                for unit, values in scores.items()
            ],
            common=common,
            rare=rare,
            words=words[:_ARTISTS_IN_VIEW],
            more_words=words[_ARTISTS_IN_VIEW:],
            artists=len(analysis.artists),
            genres=len(analysis.genres),
            charted=_CHARTED,
        )
    )


def nearest_html(analysis: CorpusAnalysis, like: str | None) -> str:
    index = analysis.find_song(like) if like else 0
    rows = [(song.title, song.artist, f"{cosine:.2f}") for song, cosine in analysis.nearest(index)]
    return str(_macros().nearest(analysis.songs[index], rows))


def _totals(stems: StemCounts) -> list[str]:
    numbers = (len(stems.lengths), stems.lengths.sum(), stems.distinct_words, len(stems.stems))
    return [f"{number:,.0f}" for number in (*numbers, stems.lengths.mean())]


def _top_artists(analysis: CorpusAnalysis, songs: list[int]) -> str:
    top = islice(analysis.artists_among(songs).items(), _ARTISTS_A_GENRE)
    return ", ".join(f"{name} ({len(own):,})" for name, own in top)


@cache
def _macros() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("popnet.analysis", "."), autoescape=True
    )
    return environment.get_template("report.html.jinja").module
