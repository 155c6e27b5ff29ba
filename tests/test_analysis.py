import base64
import math
import re
from dataclasses import replace

import numpy as np
import pytest
import Stemmer
from sklearn.feature_extraction.text import TfidfVectorizer
from support import clean, write_songs

from popnet.analysis.compare import CorpusAnalysis
from popnet.analysis.stems import count_stems
from popnet.text.words import split_words


def test_a_worked_example():
    stems = count_stems([clean("Help, helped, helping me"), clean("Me too")])
    rare = math.log(3 / 2) + 1
    assert stems.stems == ["help", "me", "too"]
    assert stems.tfidf().toarray() == pytest.approx(
        np.array([[0.75 * rare, 0.25, 0], [0, 0.5, 0.5 * rare]])
    )
    assert stems.repetition_scores == pytest.approx([0.5, 1])
    assert stems.song_scores(stems) == pytest.approx([0.75 * rare + 0.25, 0.5 + 0.5 * rare])
    assert count_stems([clean("Unheard")]).song_scores(stems) == pytest.approx([math.log(3) + 1])


def test_against_scikit_learn(songs):
    stem = Stemmer.Stemmer("english").stemWords
    texts = [stem(split_words(" ".join(song.lines))) for song in songs]
    weights = TfidfVectorizer(analyzer=list, norm=None).fit_transform(texts).toarray()
    analysis = CorpusAnalysis(songs)
    assert np.allclose(analysis.stems.tfidf().toarray(), weights / [[len(text)] for text in texts])
    unit = TfidfVectorizer(analyzer=list).fit_transform(texts).toarray()
    assert [cosine for _, cosine in analysis.nearest(3)] == pytest.approx(
        sorted(unit @ unit[3])[-2:-12:-1]
    )


def test_distinctive_words_are_an_artists_own(songs):
    hers = [replace(clean(song.text + "\nMarmalade skies"), artist="Ana") for song in songs[:5]]
    analysis = CorpusAnalysis(hers + songs[5:])
    assert analysis.distinctive_words(analysis.artists["Ana"])[0] == "marmalade"


def test_the_report_stands_alone_and_keeps_names_as_text(popnet, tmp_path, songs):
    name = "<script>$a_^$ 夢"
    source = write_songs(
        tmp_path / "a.jsonl", [replace(songs[0], title=name, artist=name, genre=name), *songs[1:]]
    )
    generated = write_songs(tmp_path / "b.jsonl", [songs[1]] * 3)
    report = tmp_path / "report.html"
    assert popnet("analyze", source, "--generated", generated, "--output", report)[0] == 0
    page = report.read_text(encoding="utf-8")
    assert (
        "<script" not in page
        and "&lt;script&gt;" in page
        and "http" not in re.sub('src=".*?"', "", page)
    )
    assert re.search(r"Generated</th>\s*<td>3</td>", page)
    charts = [base64.b64decode(data).decode() for data in re.findall('base64,(.*?)"', page)]
    assert len(charts) == 6 and sum("generated (median" in chart for chart in charts) == 3
    assert not any("<script" in chart for chart in charts)


def test_one_song_an_unknown_title_and_a_strangers_file(popnet, tmp_path, songs):
    source, report = write_songs(tmp_path / "a.jsonl", songs[:1]), tmp_path / "report.html"
    assert popnet("analyze", source, "--output", report)[0] == 0
    assert "no song called 'Nope'" in popnet("analyze", "--like", "Nope", "--output", report)[2]
    assert "not a PopNet report" in popnet("analyze", "--output", source)[2]
