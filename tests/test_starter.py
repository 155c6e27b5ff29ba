"""The models that ship, as a new user meets them."""

import json
import shutil
import sys
import zipfile

import numpy as np
import pytest
from scipy.special import log_softmax
from support import BIN, ROOT, run, write_songs

from popnet import Lyricist
from popnet.evaluation.bits_per_byte import bits_per_byte
from popnet.hub.engines import open_engine
from popnet.hub.saved import find_model
from popnet.locate import STARTER
from popnet.models.prompt import Prompt
from popnet.writer import name_tokens


@pytest.mark.parametrize("model", ["gpt2", "lstm", "baseline"])
def test_every_task_through_python_and_the_command(popnet, model):
    lyricist = Lyricist.from_pretrained(model)
    for task in ("line", "verse", "song"):
        draft = lyricist.write("Paper Moon Motel", task=task, seed=1, candidates=2)
        assert draft.lines and (len(draft.lines) == 1 or task != "line")
        assert not any(marker in draft.text for marker in ("<|", "??", "[Repeat"))
        flags = ("--model", model, "--task", task, "--seed", 1, "--candidates", 2)
        assert popnet("write", *flags)[1] == draft.text + "\n"
    assert draft.text.startswith("[") and len(draft.sections) > 3
    paper = popnet("write", "--model", model, "--task", "verse", "--preset", "paper", "--seed", 1)[
        1
    ]
    assert len(paper) > 25


def test_the_papers_search_writes_a_song_of_the_papers_length():
    draft = Lyricist.from_pretrained("lstm").write("Almost Home", preset="paper")
    assert 150 < len(draft.text.split()) < 900


def test_json_from_a_new_process_under_an_ascii_locale():
    title, locale = "Café “Zoë” 🌙", {"PYTHONIOENCODING": "ascii"}
    draft = Lyricist.from_pretrained().write(title, task="verse", seed=7, genre="pop")
    command = (BIN / "popnet", "write", title, "--task", "verse", "--seed", 7, "--genre", "pop")
    fields = {"title": title, "task": "verse", "seed": 7, "text": draft.text, "lines": draft.lines}
    fields["missed"] = []
    assert json.loads(run(*command, "--json", **locale).stdout) == fields
    assert run(*command, "--format", "text", **locale).stdout == f"Title: {title}\n\n{draft.text}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "title is empty"),
        (["la " * 100], "the limit is 120"),
        (["Go", "--model", "gpt5"], "Unknown model 'gpt5'"),
        (["Go", "--model", "./no/such/folder"], "no model folder"),
        (["Go", "--model", ROOT / "docs"], "holds no model"),
        (["Go", "--device", "abacus"], "not available"),
    ],
)
def test_a_mistake_gets_one_sentence(popnet, arguments, cause):
    status, out, error = popnet("write", *arguments)
    assert (status, out, error.count("\n")) == (1, "", 1) and cause in error


def test_tuning_beats_the_untuned_model(songs):
    baseline, tuned = (bits_per_byte(find_model(name), songs[:3]) for name in ("baseline", "gpt2"))
    assert tuned["all"] < 0.95 * baseline["all"]


@pytest.mark.parametrize("model", ["gpt2", "lstm"])
def test_eight_bits_keep_the_distribution_and_the_title(songs, model):
    saved, prompt = find_model(model), Prompt("Zoë Loves Reykjavík Parliament 🌙", "song")
    vocabulary, layout = saved.vocabulary(), saved.info.prompt_format
    source, own = (
        vocabulary.encode(layout.source(prompt, saved.is_lstm)),
        name_tokens(prompt.title, vocabulary),
    )
    fast, reference = (open_engine(saved, device).start(source, own) for device in (None, "cpu"))
    scored = np.flatnonzero(np.isfinite(fast.logits[0]))
    assert set(vocabulary.encode(f" {prompt.title}")) <= set(scored)
    # To the end of GPT-2's context, since the range of its keys changes with the position.
    lyrics = vocabulary.encode("\n\n".join(song.text for song in songs[-8:]))[:980]

    def log_chances(cursor):
        logits = list(cursor.read([lyrics[:-30]])[0])
        cursor.feed([lyrics[:-30]])
        for token in lyrics[-30:]:
            cursor.feed([[token]])
            logits.append(cursor.logits[0])
        return log_softmax(np.stack(logits)[:, scored], 1)

    ours, exact = map(log_chances, (fast, reference))
    divergences = (np.exp(exact) * (exact - ours)).sum(1)
    assert divergences.reshape(4, 245).mean(1).max() < 0.015


@pytest.mark.parametrize("script", ["finetune_gpt2.py", "train_lstm.py"])
def test_each_script_continues_from_its_starter(tmp_path, songs, script):
    launch = (BIN / "accelerate", "launch", "--config_file", "training/accelerate/one-device.yaml")
    data = write_songs(tmp_path / "a.jsonl", songs[:3])
    flags = ("--data", data, "--output", tmp_path / "mé", "--max-steps", 1)
    assert (
        "1 held-out song"
        in run(*launch, f"training/{script}", *flags, PYTHONIOENCODING="ascii").stdout
    )
    assert find_model(tmp_path / "mé").info.training["validation_losses"]["0"] < 6


def test_the_wheel_writes_and_trains_outside_the_checkout(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")

    def python(*arguments):
        return run(
            sys.executable, *arguments, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")
        ).stdout

    assert python("-c", "import popnet.locate as l; print(l.RECIPES)").startswith(str(tmp_path))
    assert python("-m", "popnet", "write", "--task", "line").strip()
    assert "Kept 40 songs" in python("-m", "popnet", "prepare")
    assert "The report is in" in python("-m", "popnet", "analyze", "data/prepared")
    recipe = ("--recipe", "paper-lstm", "--artists", "PopNet samples (model-written)")
    assert "loss fell" in python("-m", "popnet", "train", "lstm", *recipe, "--max-steps", "2")
    shutil.rmtree(tmp_path / "site")


def test_the_starter_folder_is_small_and_names_no_local_path():
    files = [path for path in STARTER.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 40e6
    texts = [
        path.read_text(encoding="utf-8")
        for path in files
        if path.suffix == ".json" and path.name != "tokenizer.json"
    ]
    assert texts and not any('"/' in text for text in texts)


def test_the_readmes_python_runs(capsys):
    exec(
        (ROOT / "README.md").read_text(encoding="utf-8").split("```python\n")[1].split("```")[0], {}
    )
    assert capsys.readouterr().out.strip()
