"""What a person waits for, and the memory it takes, through the command, Python and the page."""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import POPNET, run_process, running_demo

TITLE, ROUNDS = "Midnight Laundromat", 5
MINIMAL_SCRIPT = """
import sys
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
set_seed(0)
model = AutoModelForCausalLM.from_pretrained(sys.argv[1])
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
prompt = tokenizer(f"<|startoftext|> [verse] {sys.argv[2]} ??", return_tensors="pt")
ids = model.generate(**prompt, do_sample=True, min_new_tokens=60, max_new_tokens=60)
print(tokenizer.decode(ids[0]))
"""


def command() -> None:
    with tempfile.TemporaryDirectory() as name:
        merged = Path(name, "merged")
        save = "import sys, popnet; popnet.Lyricist.from_pretrained().save_pretrained(sys.argv[1])"
        run_process(sys.executable, "-c", save, merged)
        length = ("--min-tokens", 60, "--max-tokens", 60)
        commands = {
            "popnet write, a 60-token verse": (POPNET, "write", TITLE, "--task", "verse", *length),
            "a minimal transformers script": (sys.executable, "-c", MINIMAL_SCRIPT, merged, TITLE),
            "popnet write, a default verse": (POPNET, "write", TITLE, "--task=verse", "--seed=0"),
            "popnet write, a song": (POPNET, "write", TITLE, "--seed", 0),
        }
        rounds = [[run_process(*c) for c in commands.values()] for _ in range(ROUNDS)]
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds, first, peak = (
            statistics.median(getattr(run, field) for run in runs)
            for field in ("seconds", "first_line_seconds", "peak_mb")
        )
        print(f"{name}: {seconds:.2f} s, first line at {first:.2f} s, {peak:,.0f} MB")


def python() -> None:
    from popnet import Lyricist

    started = time.perf_counter()
    lyricist = Lyricist.from_pretrained()
    print(f"Python: loading takes {time.perf_counter() - started:.2f} s")
    waits = []
    for seed in range(ROUNDS):
        started = time.perf_counter()
        next(draft for draft in lyricist.stream(TITLE, seed=seed) if draft.lines)
        waits.append(time.perf_counter() - started)
    print(f"Python: first line at {statistics.median(waits):.2f} s")


def page() -> None:
    from playwright.sync_api import sync_playwright

    with running_demo() as (url, server), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        firsts, wholes = [], []
        for _ in range(ROUNDS):
            tab = browser.new_page()
            tab.goto(url)
            tab.get_by_label("Song title").fill(TITLE)
            time.sleep(1)
            started = time.perf_counter()
            tab.get_by_label("Song title").press("Enter")
            tab.wait_for_function("document.querySelector('[aria-busy=true] .line')")
            firsts.append(time.perf_counter() - started)
            tab.wait_for_function("document.querySelector('.status').innerText.includes('Seed')")
            wholes.append(time.perf_counter() - started)
            tab.close()
        memory = server.memory_info().rss / 1e6
    first, whole = map(statistics.median, (firsts, wholes))
    print(f"The page: first line at {first:.2f} s, the song in {whole:.1f} s, {memory:,.0f} MB")


if __name__ == "__main__":
    command()
    page()
    python()
