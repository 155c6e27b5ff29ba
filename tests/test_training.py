import json
import shutil
import sys

import pytest
import torch
from safetensors.torch import load_file
from support import TINY_LSTM, clean, run, write_songs
from transformers import AutoModelForCausalLM

from popnet import Lyricist, PopNetError
from popnet.evaluation.bits_per_byte import bits_per_byte
from popnet.hub.saved import find_model, save_lyric_tokens
from popnet.hub.weights import load_model
from popnet.train.checkpoint import Checkpoint
from popnet.train.hardware import has_native_bf16
from popnet.train.recipes import build_settings, recipe_names
from popnet.train.settings import GPT2Settings, LSTMSettings


@pytest.fixture
def train(popnet, tiny_gpt2, tmp_path):
    def train(*flags, output="out"):
        fixed = ("--base-model", tiny_gpt2, "--precision", "fp32", "--output", tmp_path / output)
        return popnet("train", "gpt2", *fixed, *flags)

    return train


def record(folder):
    return json.loads((folder / "popnet.json").read_text())["training"]


def test_an_adapter_helps_says_so_and_loads_elsewhere(train, tmp_path, tiny_gpt2, songs):
    status, out, log = train("--epochs", "2", "--learning-rate", "0.01")
    assert status == 0 and "On 4 held-out songs, the loss fell" in out and "left" in log
    assert f'popnet write "Paper Moon Motel" --model {tmp_path / "out"}' in out
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert (tmp_path / "out" / "loss.png").read_bytes().startswith(b"\x89PNG")
    moved = shutil.move(tmp_path / "out", tmp_path / "moved")
    before, after = (bits_per_byte(find_model(model), songs[:3]) for model in (tiny_gpt2, moved))
    assert after["all"] < before["all"] and after["sung"] < before["sung"]

    Lyricist.from_pretrained(moved).save_pretrained(tmp_path / "merged")
    program = (
        "import sys, torch; sys.modules['popnet'] = None\n"
        "from transformers import AutoModelForCausalLM as M\n"
        "for f in sys.argv[1:]:\n"
        "    print(M.from_pretrained(f)(torch.tensor([[5, 6]])).logits[0, -1].tolist())"
    )
    ours = load_model(find_model(moved))(torch.tensor([[5, 6]])).logits[0, -1].tolist()
    lines = run(sys.executable, "-c", program, moved, tmp_path / "merged").stdout.splitlines()
    assert list(map(json.loads, lines)) == [pytest.approx(ours, abs=1e-4)] * 2
    with pytest.raises(PopNetError, match="not empty"):
        Lyricist.from_pretrained(moved).save_pretrained(tmp_path)


def test_tuning_further_starts_where_the_parent_ended(train, tmp_path):
    train("--max-steps", "5", output="parent")
    save_lyric_tokens([599], tmp_path / "parent")
    parent = record(tmp_path / "parent")["validation_losses"]["5"]
    for child, flag in (("adapter", "--lora"), ("whole", "--no-lora")):
        train("--base-model", tmp_path / "parent", "--max-steps", "1", flag, output=child)
        assert record(tmp_path / child)["validation_losses"]["0"] == pytest.approx(parent, abs=1e-4)
        assert 599 in find_model(tmp_path / child).lyric_tokens()
        assert Lyricist.from_pretrained(tmp_path / child).write("Go", task="line").lines


def test_far_too_many_epochs_stop_early_and_keep_the_best(train, tmp_path, songs):
    data = ("--data", write_songs(tmp_path / "a.jsonl", songs[:4]), "--task", "song", "--no-lora")
    _, out, _ = train(*data, "--epochs", "300", "--learning-rate", "0.01", "--no-samples")
    run_record = record(tmp_path / "out")
    assert "stopped improving" in out and 0 < run_record["best_step"] < run_record["steps"] < 100
    train(*data, "--base-model", tmp_path / "out", "--max-steps", "1", output="again")
    kept = record(tmp_path / "again")["validation_losses"]["0"]
    assert kept == pytest.approx(min(run_record["validation_losses"].values()))
    with pytest.raises(PopNetError, match="learnt only the song task"):
        Lyricist.from_pretrained(tmp_path / "out").write("Go", task="line")


def test_a_time_budget(train):
    assert (
        "max_minutes"
        in train("--epochs", "9999", "--patience", "9999", "--max-minutes", "0.005")[1]
    )


@pytest.mark.parametrize(
    ("count", "said"), [(0, "No songs"), (1, "at least 2 songs"), (3, "held-out song")]
)
@pytest.mark.parametrize("architecture", ["gpt2", "lstm"])
def test_a_tiny_corpus(popnet, train, tmp_path, architecture, count, said):
    short = [clean(text, text) for text in ("Stay", "Go now", "Come back home")]
    flags = ("--data", write_songs(tmp_path / "a.jsonl", short[:count]), "--epochs", "2")
    if architecture == "gpt2":
        status, out, error = train(*flags)
    else:
        status, out, error = popnet(
            "train", "lstm", *TINY_LSTM, *flags, "--output", tmp_path / "out"
        )
    assert said in out + error and status == (count < 2)
    assert count < 2 or record(tmp_path / "out")["steps"] == 2


def test_a_finished_model_is_replaced_only_on_request(train, tmp_path, tiny_gpt2):
    train("--max-steps", "1")
    assert "already holds the model" in train("--max-steps", "1")[1]
    assert "--overwrite" in train("--max-steps", "2")[2] and record(tmp_path / "out")["steps"] == 1
    assert (
        train("--max-steps", "2", "--overwrite")[0] == 0 and record(tmp_path / "out")["steps"] == 2
    )
    assert "did not write" in train("--overwrite", "--output", tiny_gpt2)[2]


def test_a_nan_loss_leaves_the_last_good_checkpoint(train, tmp_path):
    status, _, error = train("--no-lora", "--learning-rate", "1e9", "--checkpoint-minutes", "0")
    assert status == 1 and "lower --learning-rate" in error and not (tmp_path / "out").exists()
    state = torch.load(tmp_path / "out.checkpoint" / "state.pt")
    assert all(weight.isfinite().all() for weight in state["weights"].values())
    assert "other songs or settings" in train("--max-steps", "1")[2]


def test_two_runs_cannot_share_an_output(train, tmp_path):
    other = Checkpoint(tmp_path / "out", "another run")
    other.claim()
    assert "Another run" in train()[2]
    other.release()


def test_accumulating_equals_one_large_batch(popnet, tmp_path, songs):
    data = write_songs(tmp_path / "a.jsonl", songs[:4])
    for name, tokens, batches in (("one", 4096, 1), ("many", 700, 9)):
        sizes = ("--batch-tokens", tokens, "--batches-per-step", batches, "--dropout", 0)
        popnet(
            "train",
            "lstm",
            *TINY_LSTM,
            *sizes,
            "--data",
            data,
            "--epochs",
            3,
            "--output",
            tmp_path / name,
        )
    weights = (load_file(tmp_path / name / "model.safetensors") for name in ("one", "many"))
    torch.testing.assert_close(*weights, atol=2e-4, rtol=0)


def test_another_architecture_trains_and_writes(train, tiny_gpt2, tmp_path):
    from test_causal_loss import SIZE, LlamaConfig

    llama = shutil.copytree(tiny_gpt2, tmp_path / "llama")
    AutoModelForCausalLM.from_config(LlamaConfig(**SIZE, eos_token_id=0)).save_pretrained(llama)
    assert "loss fell" in train("--base-model", llama, "--max-steps", "3")[1]
    assert Lyricist.from_pretrained(tmp_path / "out").write("Go", task="verse", seed=0).lines


def test_trackers(train, tmp_path, monkeypatch):
    from accelerate import Accelerator

    logged = []
    monkeypatch.setattr(
        Accelerator,
        "log",
        lambda self, values, step: logged.append((self.log_with, step, set(values))),
    )
    train("--max-steps", "1")
    assert logged == [([], 0, {"validation_loss"}), ([], 1, {"train_loss", "validation_loss"})]
    assert "wandb is not installed" in train("--log-with", "wandb", output="other")[2]


@pytest.mark.parametrize(
    ("features", "native"), [({"avx512_bf16": True}, True), ({"avx2": True}, False)]
)
def test_bf16_only_where_it_is_native(monkeypatch, features, native):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert has_native_bf16(torch.device("cpu")) == native and not has_native_bf16(
        torch.device("mps")
    )


def test_every_recipe_loads_and_flags_override_it():
    for architecture, kind in (("gpt2", GPT2Settings), ("lstm", LSTMSettings)):
        assert recipe_names(architecture)
        for name in recipe_names(architecture):
            settings = build_settings(kind, name, {"epochs": 7})
            assert settings.epochs == 7 and settings.output == f"runs/{name}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("epoch: 3", "unknown setting 'epoch'"),
        ("epochs: many", "epochs must be"),
        ("lora: maybe", "true or false"),
        ("a: [", "not YAML"),
    ],
)
def test_a_bad_recipe(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(PopNetError, match=cause):
        build_settings(GPT2Settings, str(tmp_path / "a.yaml"), {})


def test_a_recipe_as_people_type_it(tmp_path):
    (tmp_path / "a.yaml").write_text("learning-rate: 1e-4\ndata: songs/\n")
    settings = build_settings(GPT2Settings, str(tmp_path / "a.yaml"), {})
    assert (settings.learning_rate, settings.data) == (1e-4, ("songs/",))
