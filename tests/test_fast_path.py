"""The ONNX engines, held to torch."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from support import BIN

from popnet.hub.cache import cache_entry, cache_folder
from popnet.hub.engines import open_engine
from popnet.hub.saved import find_model, save_lyric_tokens

SOURCE = [5, 17, 80, 99]


def assert_close(ours, reference, tolerance=0.05):
    """The root mean square error, against the spread of the logits."""
    assert np.sqrt(np.mean((ours - reference) ** 2)) < tolerance * reference.std()


def test_logits_follow_the_reference_to_the_end_of_the_context(tiny):
    fast, reference = (
        open_engine(find_model(tiny), device).start(SOURCE) for device in (None, "cpu")
    )
    assert type(open_engine(find_model(tiny))).__module__.startswith("popnet.models.fast")
    for token in np.random.default_rng(0).integers(1, 500, 256 - len(SOURCE)).tolist():
        for cursor in (fast, reference):
            cursor.feed([[token]])
        assert_close(fast.logits, reference.logits)


@pytest.mark.parametrize("device", [None, "cpu"])
def test_fork_batch_and_rewind_equal_a_fresh_start(tiny, device):
    engine = open_engine(find_model(tiny), device)

    def fresh(*tokens):
        cursor = engine.start(SOURCE)
        for token in tokens:
            cursor.feed([[token]])
        return cursor.logits[0]

    cursor = engine.start(SOURCE)
    cursor.feed([[1, 2]])
    cursor.select([0, 0, 0])
    cursor.feed([[3, 4], [5, 6], [7, 8]])
    cursor.select([2, 0])
    assert_close(cursor.logits, np.stack([fresh(1, 2, 7, 8), fresh(1, 2, 3, 4)]), 0.01)
    cursor.rewind(3)
    cursor.feed([[9], [10]])
    assert_close(cursor.logits, np.stack([fresh(1, 2, 7, 9), fresh(1, 2, 3, 10)]), 0.01)


@pytest.mark.parametrize("device", [None, "cpu"])
def test_reading_texts_at_once_equals_feeding_them_and_moves_nothing(tiny, device):
    engine, texts = open_engine(find_model(tiny), device), [[3, 4, 5], [6], [7, 8]]

    def fed(*tokens):
        cursor = engine.start(SOURCE)
        cursor.feed([tokens])
        return cursor

    cursor = fed(1, 2)
    for text, logits in zip(texts, cursor.read(texts), strict=True):
        stepped = [fed(1, 2, *text[: count + 1]).logits[0] for count in range(len(text))]
        assert_close(logits, np.stack(stepped), 0.01)
    cursor.feed([[9]])
    assert_close(cursor.logits, fed(1, 2, 9).logits, 0.01)


def test_a_cut_vocabulary_still_scores_the_tokens_asked_for(tiny_gpt2, tmp_path):
    cut = shutil.copytree(tiny_gpt2, tmp_path / "cut")
    save_lyric_tokens(list(range(300)), cut)
    fast, reference = (
        open_engine(find_model(cut), d).start(SOURCE, [7, 450]).logits[0] for d in (None, "cpu")
    )
    scored = np.flatnonzero(np.isfinite(fast))
    assert scored.tolist() == [*range(300), 450]
    assert_close(fast[scored], reference[scored])


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("POPNET_CACHE", str(tmp_path / "cache"))
    return cache_folder()


def test_the_cache_follows_content_and_mends_itself(tiny_gpt2, tmp_path, empty_cache, capsys):
    def logits(folder):
        capsys.readouterr()
        values = open_engine(find_model(folder)).start(SOURCE).logits.tolist()
        return values, "Converting" in capsys.readouterr().err

    first, converted = logits(tiny_gpt2)
    moved = shutil.copytree(tiny_gpt2, tmp_path / "moved")
    assert converted and logits(moved) == (first, False)
    for path in (next(empty_cache.glob("*/step.weights")), moved / "model.safetensors"):
        with path.open("r+b") as file:
            file.seek(-4000, os.SEEK_END)
            file.write(bytes(400))
        values, converted = logits(moved)
        assert converted and (values == first) == (path.parent != moved)


def test_the_cache_keeps_the_latest_eight(empty_cache):
    for number in range(10):
        with cache_entry(f"v1-{number:032x}", lambda folder: (folder / "file").touch()) as entry:
            os.utime(entry, (number, number))
    assert sorted(int(path.name[-1]) for path in empty_cache.glob("v1-*")) == list(range(2, 10))


def test_two_processes_convert_at_once(tiny_gpt2, empty_cache):
    command = [BIN / "popnet", "write", "--model", tiny_gpt2, "--task", "verse", "--seed", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    processes = [subprocess.Popen(command, **pipes) for _ in range(2)]
    (one, one_log), (other, other_log) = (process.communicate(timeout=200) for process in processes)
    assert one and one == other and (one_log + other_log).count("Converting") == 1
