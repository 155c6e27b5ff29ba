"""Publishing, with the real clients against a Hub on loopback."""

import json
import re
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
import yaml
from gradio_client import Client
from gradio_client.exceptions import AppError
from huggingface_hub import ModelCard
from loopback_hub import READ_TOKEN, TOKEN, Hub, environment
from support import BIN, ROOT, demo, press, run, serve, write_songs

from popnet import Lyricist, PopNetError
from popnet.evaluation.votes import Votes
from popnet.publishing.spacefile import Space, read_spacefile

NAME = "<img src=x>[a](b)"
# In ZeroGPU mode `spaces` cannot patch a CPU build of torch, so it is not shown one.
APP_ON_ZERO_GPU = """
import runpy, sys
sys.modules["torch"] = None
import spaces
del sys.modules["torch"]
runpy.run_path("app.py", run_name="__main__")
"""
WITHOUT_POPNET = """
import sys, datasets
datasets.config.USE_PARQUET_EXPORT = False  # which would ask another host
sys.modules["popnet"] = None
"""


@pytest.fixture(scope="module")
def owner(tmp_path_factory, tiny_gpt2, tiny_lstm, songs):
    """Someone who has trained with --push-to, and then pushed everything."""
    hub, home = Hub(), tmp_path_factory.mktemp("owner")
    hub.add("model", "me/base", tiny_gpt2)
    own = [replace(song, title=f"Secret {song.title}", artist="Ana") for song in songs[:12]]
    data = write_songs(home / f"{NAME}.jsonl", own)
    (home / "Spacefile").write_text("title: Ana's <b>songs</b>\nmodels:\n  baseline: me/base\n")
    with serve(hub.answer) as url:
        variables = environment(url, home / "hub")

        def popnet(*arguments, check=True, **changes):
            return run(BIN / "popnet", *arguments, check=check, cwd=home, **variables | changes)

        training = ("--data", data, "--base-model", "me/base", "--max-steps", 2, "--no-samples")
        popnet("train", "gpt2", *training, "--output", home / "me", "--push-to", "me/tuned")
        flags = ("--gpt2", home / "me", "--lstm", tiny_lstm, "--data", data)
        flags += ("--votes-dataset", "me/votes", "--hardware", "zero-a10g")
        said = popnet("push", "me/demo", *flags).stdout
        yield SimpleNamespace(
            hub=hub, home=home, popnet=popnet, flags=flags, said=said, variables=variables
        )


def python(owner, code):
    return run(sys.executable, "-c", code, cwd=owner.home, **owner.variables).stdout


def snippets(repo):
    return re.findall(r"```python\n(.*?)```", repo.card()[1], re.DOTALL)


def ours(owner):
    return {
        name: r for (_, name), r in owner.hub.repos.items() if re.match("me/(demo|tuned)", name)
    }


def test_all_is_private_linked_and_free_of_secrets(owner, tiny_lstm):
    repos = ours(owner)
    assert set(repos) == {"me/tuned", "me/demo", "me/demo-gpt2", "me/demo-lstm", "me/demo-lyrics"}
    for name, repo in repos.items():
        assert repo.private
        assert not any(
            re.search(r"checkpoint\.?$|\.(pt|bin|pyc|csv)$", file) for file in repo.files
        )
        for secret in (TOKEN, owner.home, tiny_lstm.parent, ROOT):
            assert not [f for f, data in repo.files.items() if str(secret).encode() in data]
        assert NAME not in repo.card()[1] and "<b>" not in repo.card()[1]
        others = repos.keys() - {"me/tuned"} if name != "me/tuned" else ()
        assert all(f"/{other})" in repo.card()[1] for other in others)
    space = repos["me/demo"].card()[0]
    assert (space["title"], space["python_version"]) == ("Ana's <b>songs</b>", "3.12")
    assert space["datasets"] == ["me/demo-lyrics"] and "me/demo-gpt2" in space["models"]
    assert "read me/demo-gpt2" in owner.said and "key" not in repos["me/demo"].settings


def test_a_models_card_tells_of_its_run(owner):
    repo = ours(owner)["me/demo-gpt2"]
    card, training = (
        ModelCard(repo.files["README.md"].decode()),
        json.loads(repo.files["popnet.json"])["training"],
    )
    (loss,) = card.data.eval_results
    assert loss.metric_value == pytest.approx(min(training["validation_losses"].values()), abs=1e-4)
    assert card.data.datasets == ["me/demo-lyrics"]
    assert card.data.base_model == "me/base" and r"| max\_steps | 2 |" in card.text


def test_the_cards_snippets_run_and_most_need_no_popnet(owner, tiny_lstm):
    codes = [
        code for name, repo in ours(owner).items() if "demo-" in name for code in snippets(repo)
    ]
    plain = [code for code in codes if "popnet" not in code]
    assert (len(codes), len(plain)) == (6, 4)
    checks = """
import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM as Auto
merged, ids = Auto.from_pretrained("me/tuned"), torch.tensor([[5, 6, 7]])
base = Auto.from_pretrained("me/base")
adapted = PeftModel.from_pretrained(base, "me/tuned", subfolder="adapter")
assert torch.allclose(merged(ids).logits, adapted(ids).logits, atol=1e-4)
for task in ("line", "verse", "song"):
    assert datasets.load_dataset("me/demo-lyrics", task)["train"][0]["title"].startswith("Secret")
del sys.modules["popnet"]
"""
    same = "print(repr(Lyricist.from_pretrained('me/demo-lstm').write('Go', seed=1).text))"
    with_popnet = [code for code in codes if code not in plain]
    said = python(owner, "\n".join([WITHOUT_POPNET, *plain, checks, *with_popnet, same]))
    assert said.splitlines()[-1] == repr(
        Lyricist.from_pretrained(tiny_lstm).write("Go", seed=1).text
    )


def test_a_revision_loads_and_no_code_is_fetched(owner, tmp_path, tiny_lstm):
    repo = owner.hub.add("model", "me/changed", tiny_lstm)
    good = repo.head
    repo.commit(repo.files | {"config.json": b"{", "pytorch_model.bin": b"pickle"})
    write = ("write", "Go", "--task", "line", "--model", "me/changed", "--revision")
    assert owner.popnet(*write, good, HF_HOME=str(tmp_path)).stdout.strip()
    for revision, cause in (("main", "cannot be read"), ("v9", "has no revision")):
        assert cause in owner.popnet(*write, revision, check=False, HF_HOME=str(tmp_path)).stderr
    assert not [*tmp_path.rglob("*.py"), *tmp_path.rglob("*.bin")]


def test_the_pushed_space_runs_alone_hides_its_lyrics_and_keeps_votes(owner, tmp_path, browser):
    """As on ZeroGPU, whose service hears that the app has a GPU function."""
    space, reports = ours(owner)["me/demo"], []
    for name, data in space.files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    votes = tmp_path / "votes.sqlite"
    with serve(lambda request: reports.append(request.path) or (200, {}, {})) as service:
        zero_gpu = {"SPACES_ZERO_GPU": "true", "SPACES_ZERO_DEVICE_API_URL": service}
        zero_gpu["ZEROGPU_OFFLOAD_DIR"] = str(tmp_path / "offload")
        with demo(
            sys.executable,
            "-c",
            APP_ON_ZERO_GPU,
            "--votes",
            votes,
            cwd=tmp_path,
            **owner.variables,
            **zero_gpu,
        ) as url:
            assert reports == ["/startup-report"]
            space.settings["host"] = url
            assert python(owner, *snippets(space)).count("\n") > 2
            with pytest.raises(AppError, match="training songs are private"):
                Client(url, verbose=False).predict("La la la", api_name="/check")
            page = browser(url)
            page.get_by_role("tab", name="Rank").click()
            page.get_by_text("own songs are private").wait_for()
            page.get_by_role("radio", name="line", exact=True).check()
            press(page, "Show me a title")
            title = page.locator("#ballot-title h2").text_content()
            assert "Secret" not in title
            for rank in range(4):
                page.locator(".ballot").get_by_role("radio", name=str(rank + 1)).nth(rank).check()
            press(page, "Submit and reveal")
            page.locator("#standings table").wait_for()
    assert owner.hub.repos["dataset", "me/votes"].private
    (stored,) = owner.hub.repos["dataset", "me/votes"].files.values()
    contest = json.loads(stored)["contest"]
    restart = f"""
from pathlib import Path
from popnet.evaluation.votes import Votes
from popnet.publishing.hub_votes import kept_on_hub
with kept_on_hub(Votes(Path("restarted.sqlite"), "{contest}"), "me/votes"): pass"""
    python(owner, restart)
    (vote,) = Votes(owner.home / "restarted.sqlite", contest).all()
    assert [vote] == Votes(votes, contest).all() and vote.title == title
    assert len(owner.hub.repos["dataset", "me/votes"].files) == 1


def test_forgotten_flags_replace_nothing(owner):
    heads = [repo.head for repo in ours(owner).values()]
    for part, cause in (("data", "the sample songs over"), ("space", "reset gpt2, lstm, hardware")):
        assert cause in owner.popnet("push", "me/demo", "--only", part, check=False).stderr
    mistyped = owner.popnet("push", "me/demo", "--gpt2", "runs/mine", check=False)
    assert "runs/mine is neither" in mistyped.stderr
    assert heads == [repo.head for repo in ours(owner).values()]


def test_lyrics_go_public_only_at_the_owners_word(owner):
    repo = owner.hub.add("dataset", "me/open-lyrics", private=False)
    push = ("push", "me/open", "--only", "data", "space")
    assert "exists and is public" in owner.popnet(*push, check=False).stderr
    assert not repo.files and ("space", "me/open") not in owner.hub.repos
    owner.popnet(*push, "--public", "data", POPNET_SPACE_TOKEN=READ_TOKEN)
    space = owner.hub.repos["space", "me/open"]
    assert "song/train.parquet" in repo.files and space.private
    assert (space.settings["key"], space.settings["value"]) == ("HF_TOKEN", READ_TOKEN)
    owner.popnet(
        "push", "me/open", "--only", "space", "--public", "space", "--hardware", "zero-a10g"
    )
    assert not space.private and space.settings["flavor"] == "zero-a10g"
    opened = owner.popnet("push", "me/demo", "--only", "data", "--public", "data", check=False)
    assert "earlier versions" in opened.stderr and ours(owner)["me/demo-lyrics"].private


@pytest.mark.parametrize(
    ("token", "faults", "cause"),
    [
        ("", {}, "needs a Hugging Face token"),
        ("hf_expired", {}, "does not accept your token"),
        (READ_TOKEN, {}, "may not write to me/cut-lyrics"),
        (TOKEN, {"/create": 402}, "zero-a10g"),
        (TOKEN, {"/commit/": None}, "safe to push again"),
    ],
)
def test_a_failure_gets_one_sentence(owner, monkeypatch, token, faults, cause):
    monkeypatch.setattr(owner.hub, "faults", faults)
    said = owner.popnet("push", "me/cut", "--only", "data", check=False, HF_TOKEN=token)
    assert said.returncode == 1 and cause in said.stderr.splitlines()[-1]
    assert "Traceback" not in said.stderr and "hf_" not in said.stderr


def test_pushing_again_changes_only_what_is_stale(owner):
    owner.popnet("push", "me/again", "--only", "data")
    repo = owner.hub.repos["dataset", "me/again-lyrics"]
    pushed = repo.files
    repo.commit(pushed | {"song/old.parquet": b"stale", "notes.txt": b"mine"})
    owner.popnet("push", "me/again", "--only", "data")
    assert repo.files == pushed | {"notes.txt": b"mine"}


def test_a_dry_run_lists_and_writes_with_no_hub(popnet, tmp_path):
    dry_run = ("push", "me/dry", "--gpt2", "me/tuned", "--dry-run", tmp_path / "staged")
    status, said, _ = popnet(*dry_run)
    assert status == 0 and "Private space me/dry" in said and "song/train.parquet" in said
    card = ModelCard.load(tmp_path / "staged/dry-lstm/README.md")
    assert {"bits_per_byte", "loss"} <= {result.metric_type for result in card.data.eval_results}
    space = read_spacefile(tmp_path / "staged/dry/Spacefile")
    assert space.models == {"baseline": "baseline", "gpt2": "me/tuned", "lstm": "lstm"}
    assert not (space.dataset or space.show_lyrics or card.data.datasets)
    (tmp_path / "staged/mine.txt").touch()
    assert "PopNet did not write" in popnet(*dry_run)[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demo"], "OWNER/NAME"),
        (["me/a--b"], "--"),
        (["me/x", "--only", "space", "--data", ROOT / "docs"], "A Space cannot read"),
        (["me/x", "--gpt2", "lstm"], "wrong kind"),
        (["me/x", "--hardware", "abacus"], "Unknown hardware"),
    ],
)
def test_a_mistake_is_found_before_any_work(popnet, tmp_path, arguments, cause):
    status, _, error = popnet("push", *arguments, "--dry-run", tmp_path / "staged")
    assert status == 1 and cause in error and not (tmp_path / "staged").exists()


def test_the_spacefile(tmp_path):
    assert read_spacefile(ROOT / "Spacefile") == Space()
    assert Space().sdk_version.rpartition(".")[0] in (ROOT / "requirements.txt").read_text()
    (tmp_path / "songs").mkdir()
    path = tmp_path / "Spacefile"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_text("title: Zoë\r\ndataset: songs\r\nshow-lyrics: yes\r\n", encoding)
        space = read_spacefile(path)
        assert space == Space(title="Zoë", dataset=(str(tmp_path / "songs"),), show_lyrics=True)
    assert space.changed({"dataset": "other/songs"}).hides_lyrics
    for settings, cause in (
        ({"v": 0, "micros": []}, "Unknown setting"),
        ({"python_version": 3.1}, "in quotes"),
        ({"show_lyrics": "no"}, "true or false"),
        ({"models": {"gpt3": "x"}}, "gpt3"),
        ({"models": ["x"]}, "models must"),
    ):
        path.write_text(yaml.safe_dump(settings))
        with pytest.raises(PopNetError, match=cause):
            read_spacefile(path)
