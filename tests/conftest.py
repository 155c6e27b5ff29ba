import os
import shutil
import sys

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright
from support import TINY_LSTM, demo

os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["POPNET_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def songs():
    from popnet import read_songs

    return read_songs()


@pytest.fixture(scope="session")
def tiny_gpt2(tmp_path_factory, songs):
    """A real GPT-2 with random weights, a short context and a vocabulary from the sample songs."""
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("tiny-gpt2")
    bpe = ByteLevelBPETokenizer()
    bpe.train_from_iterator([s.text for s in songs], 600, special_tokens=["<|endoftext|>"])
    bpe.save(str(folder / "tokenizer.json"))
    PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), eos_token="<|endoftext|>"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    size = {"n_positions": 256, "n_embd": 64, "n_layer": 2, "n_head": 2, "initializer_range": 0.1}
    config = GPT2Config(vocab_size=600, bos_token_id=0, eos_token_id=0, **size)
    GPT2LMHeadModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_lstm(tmp_path_factory):
    from popnet.cli import main

    folder = tmp_path_factory.mktemp("tiny-lstm") / "model"
    assert main(["train", "lstm", *TINY_LSTM, "--epochs", "12", "--output", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def starter():
    from popnet import Lyricist

    return Lyricist.from_pretrained()


@pytest.fixture(params=["tiny_gpt2", "tiny_lstm"])
def tiny(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def popnet(capsys):
    """Runs the command in this process, and returns its status, output and errors."""
    from popnet.cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """`python app.py`, with the starter models."""
    votes = tmp_path_factory.mktemp("votes") / "votes.sqlite"
    with demo(sys.executable, "app.py", "--votes", votes) as url:
        yield url


@pytest.fixture
def browser():
    """Opens a page, which can reach only this machine."""
    installed = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=next(installed, None))
        expect.set_options(timeout=120_000)

        def open_page(url, **options):
            page = chromium.new_page(**options)
            page.set_default_timeout(120_000)
            page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
            page.goto(url)
            return page

        yield open_page


@pytest.fixture
def front_page(address, browser):
    return browser(address)
