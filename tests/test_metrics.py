"""Each metric against its reference implementation, and against order, padding and threads."""

import math
from concurrent.futures import ThreadPoolExecutor

import evaluate
import pytest
from hypothesis import given
from hypothesis import strategies as st

from popnet.evaluation.bertscore import MODELS, BERTScorer
from popnet.evaluation.estimates import estimate, strangers
from popnet.evaluation.metrics import METRICS, load_metric
from popnet.hub.saved import find_model
from popnet.text.words import split_words

SMALL = "distilroberta-base"


def value(name, key=None, **arguments):
    return load_metric(name).compute(**arguments)[key or name]["value"]


def test_unigram_perplexity_equals_nltks(songs):
    from nltk.lm import MLE, Vocabulary

    texts = [song.text for song in songs]
    training, held_out = (
        [(word,) for song in part for word in split_words(" ".join(song.lines))]
        for part in (songs[3:], songs[:3])
    )
    theirs = MLE(1, vocabulary=Vocabulary([word for (word,) in training], unk_cutoff=2))
    theirs.fit([training])
    ours = value("unigram_perplexity", predictions=[*texts[:3], ""], training=texts[3:])
    assert ours == pytest.approx(theirs.perplexity(held_out))


def test_bertscore_equals_the_packages(songs):
    import bert_score
    from transformers import AutoTokenizer

    folder = str(find_model(MODELS[SMALL].repo_id).folder)
    texts = ["\n".join(songs[0].lines), "Paper moon", "Café, zzqx!"]
    references = ["\n".join(songs[1].lines), "Hang low for me", "the"]
    package = bert_score.BERTScorer(folder, MODELS[SMALL].layer)
    # The package means to ask for this, and today's transformers ignores the way that it asks.
    package._tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    (ours,) = BERTScorer(SMALL).f1(texts, references)
    assert ours == pytest.approx(package.score(texts, references)[2].tolist(), abs=1e-4)


def test_bertscore_has_a_floor_counts_blanks_and_reads_a_long_song_to_its_end(songs):
    first, second = songs[0].text, songs[1].text
    result = load_metric("bertscore").compute(
        predictions=[first, second, ""], references=[first, second, first], model=SMALL
    )
    assert result["scores"] == pytest.approx([1, 1, 0], abs=1e-5)
    assert 0.5 < result["bertscore_floor"]["value"] < 0.6  # two of about 0.83, and the blank

    start = " ".join(line for song in songs[:4] for line in song.lines)
    endings = [f"{start} {' '.join(song.lines)}" for song in songs[4:6]]
    (scores,) = BERTScorer(SMALL).f1(endings, endings[:1] * 2)
    assert len(start.split()) > 510 and scores[1] < scores[0] - 0.005


@pytest.mark.parametrize("name", METRICS)
def test_no_score_depends_on_order_or_company(name, songs, tiny_gpt2):
    columns = {
        "predictions": ["Paper moon", songs[0].text, "", "Go on"],
        "references": [song.text for song in songs[:4]],
        "titles": [song.title for song in songs[:4]],
    }
    training = {"training": [song.text for song in songs]}
    extra = {"bertscore": {"model": SMALL}, "bits_per_byte": {"model": str(tiny_gpt2)}}
    extra = (extra | {"unigram_perplexity": training, "copy_rate": training}).get(name, {})
    metric = load_metric(name)
    assert isinstance(metric, evaluate.EvaluationModule)

    def scored(rows):
        return metric.compute(**{c: [columns[c][i] for i in rows] for c in metric.inputs}, **extra)

    forward, backward = scored([0, 1, 2, 3]), scored([3, 2, 1, 0])
    estimates = {key: score for key, score in forward.items() if isinstance(score, dict)}
    assert estimates
    for key, score in estimates.items():
        assert score == pytest.approx(backward[key], abs=1e-5) and math.isfinite(score["value"])
        assert score["low"] <= score["value"] <= score["high"]
    if name == "bertscore":
        assert scored([0])["scores"] == pytest.approx(forward["scores"][:1], abs=1e-5)


def test_threads_may_share_a_metric():
    metric = load_metric("length")
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda n: metric.compute(predictions=["la " * n] * 3), range(40))
    assert [result["lengths"] for result in results] == [[n] * 3 for n in range(40)]


def test_the_counted_measures():
    song = "[Verse 1]\nI go by day\nYou stay away\nI go by day\nCold" + "\n\n[Chorus]\nHome" * 2
    assert value("rhyme", predictions=[song]) == 3 / 5
    assert value("looping", "duplicate_lines", predictions=[song]) == pytest.approx(1 / 5)
    assert value("looping", predictions=[song]) == pytest.approx(1 / 10)
    assert value("repetition", predictions=["love loved loving you"]) == 0.5
    assert value("diversity", predictions=["a b c d"] * 2, references=["a b c", "d e f"]) == 0.5
    assert value("copy_rate", predictions=[song.upper(), "mine"], training=[song]) == 0.5
    assert load_metric("length").compute(predictions=[song, "", " \n"])["blank"] == 2


def test_singing_the_title_is_not_relevance():
    titles = ["Winter Coat"] * 3
    texts = [
        "Snow on my wool sleeves",
        "Winter coat, we drive to the beach",
        "We drive to the beach",
    ]
    apt, hook, other = (value("title_relevance", predictions=[t], titles=titles[:1]) for t in texts)
    assert apt > other + 0.1 and hook == pytest.approx(other)
    assert value("title_relevance", "sings_title", predictions=texts, titles=titles) == 1 / 3


def test_bits_per_byte_reads_past_the_context(tiny_gpt2, songs):
    start = "\n\n".join(song.text for song in songs[:3])
    first, second = (
        value(
            "bits_per_byte", references=[f"{start}\n\n{end}"], titles=["Go"], model=str(tiny_gpt2)
        )
        for end in ("the the the", "zzq xqz qzz")
    )
    assert first != second and math.isfinite(first + second)


@given(st.lists(st.sampled_from("abcde"), max_size=8))
def test_a_stranger_is_never_the_same_text(keys):
    others = strangers(keys)
    assert (others is None) == (len(set(keys)) < 2)
    assert all(keys[other] != key for key, other in zip(keys, others or (), strict=False))


def test_the_interval_is_that_of_a_mean():
    interval = estimate([0, 1] * 200)
    assert interval == pytest.approx({"value": 0.5, "low": 0.451, "high": 0.549}, abs=0.006)
