"""`popnet evaluate`, `sweep` and `reproduce`."""

import json
from dataclasses import replace

import pytest
from support import write_songs

from popnet import Lyricist, Section
from popnet.evaluation.paper import paper_tables
from popnet.evaluation.report import load_report
from popnet.locate import STARTER_REPORT

QUICK = ("--songs", 3, "--bertscore-model", "distilroberta-base")


def rows(folder, task):
    return load_report(folder / "report.json")["tasks"][task]["rows"]


def test_a_report_resumes_and_rescoring_writes_nothing_again(
    popnet, tiny_lstm, tmp_path, monkeypatch
):
    command = ("evaluate", "--model", tiny_lstm, "--task", "verse", "--output", tmp_path, *QUICK)
    write, calls = Lyricist.write, []

    def counted(self, title, **options):
        calls.append(title)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return write(self, title, **options)

    monkeypatch.setattr(Lyricist, "write", counted)
    assert popnet(*command)[0] == 130
    assert popnet(*command, "--metrics", "length")[0] == 0 and len(calls) == 4
    status, out, _ = popnet(*command)
    assert status == 0 and len(calls) == 4 and "BERTScore F1, floor" in out

    samples, model = rows(tmp_path, "verse")
    assert samples["name"] == "Model-written samples" and len(model["lengths"]) == 3
    assert model["bits_per_byte"]["value"] > 0 == model["copy_rate"]["value"]
    assert "flatters its scores" in out and (tmp_path / "verse.png").read_bytes()[1:4] == b"PNG"
    for name in ("report.json", "report.md"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert "seed" in text and str(tiny_lstm.parent) not in text


def test_another_systems_lyrics_are_matched_by_title(popnet, songs, tmp_path):
    theirs = [replace(songs[0], title=songs[0].title.upper()), replace(songs[1], sections=())]
    theirs.append(replace(songs[2], title="Unheard Of", sections=(Section("", ("la",)),)))
    path = write_songs(tmp_path / "a|<b>.jsonl", theirs)
    flags = ("--output", tmp_path / "out", "--metrics", "bertscore", "length", *QUICK)
    assert popnet("evaluate", "--lyrics", path, *flags)[0] == 0
    scored = rows(tmp_path / "out", "song")[1]
    assert scored["blank"] == 1 and scored["bertscore"]["value"] == pytest.approx(0.5, abs=1e-4)
    assert r"a\|\<b\>" in (tmp_path / "out" / "report.md").read_text(encoding="utf-8")
    assert (
        "None of the titles"
        in popnet("evaluate", "--lyrics", write_songs(path, theirs[2:]), *flags)[2]
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--metrics", "bleu"], "Unknown metric 'bleu'"),
        (["--songs", 0], "songs must be"),
        (["--split", "dev"], "Unknown split"),
        ([], "holds other files"),
    ],
)
def test_a_mistake_gets_one_sentence(popnet, tmp_path, flags, cause):
    (tmp_path / "mine.txt").write_text("mine")
    assert cause in popnet("evaluate", "--output", tmp_path, *flags)[2]
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_the_decoding_sweep_picks_the_best_row(popnet, tiny_gpt2, tmp_path):
    flags = ("--model", tiny_gpt2, "--task", "line", "--by", "unigram_perplexity", *QUICK)
    status, out, _ = popnet("sweep", "decoding", *flags, "--output", tmp_path)
    best = min(rows(tmp_path, "line")[1:], key=lambda row: row["unigram_perplexity"]["value"])
    assert status == 0 and f"| line | {best['name']} |" in out
    assert load_report(tmp_path / "report.json")["plan"]["split"] == "validation"


def test_the_lstm_sweep_picks_the_lowest_loss(popnet, tmp_path):
    recipe = {"from_scratch": True, "vocabulary_size": 300, "embedding_size": 8, "hidden_size": 8}
    (tmp_path / "tiny.yaml").write_text(json.dumps(recipe | {"precision": "fp32"}))
    flags = ("--recipe", tmp_path / "tiny.yaml", "--task", "line", "--steps", 1, 3)
    status, out, error = popnet("sweep", "lstm", *flags, "--output", tmp_path / "out")
    assert status == 0 and "--max-steps 3" in out, error
    assert len(list((tmp_path / "out" / "models").iterdir())) == 6


def test_the_papers_tables_stand_beside_ours():
    tables = paper_tables(load_report(STARTER_REPORT))
    assert tables.count("### Table") == 3 and "| Fine-tuned GPT-2 | 441 |" in tables
