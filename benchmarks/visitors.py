"""Many visitors at once on loopback: their waits, any error, any mix-up, and the server's memory.

Each visit is a new session with a title of its own. Half load the page and press its Write button,
and half call the API. One in ten leaves after the first line. Between visits each pauses 1 to 5 s.
"""

import argparse
import json
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import httpx2
import numpy as np
from measuring import running_demo

from popnet import Lyricist

COLOURS = ["Amber", "Blue", "Golden", "Silver", "Velvet", "Paper", "Neon", "Winter", "Lonely"]
THINGS = ["River", "Highway", "Kitchen", "Radio", "Harbor", "Garden", "Window", "Station", "Dress"]


@dataclass
class Visit:
    title: str
    task: str
    seed: int
    outcome: str = "error"
    first_line_seconds: float | None = None
    seconds: float | None = None
    lines: list[str] | None = None


def request_of(visit: Visit, config: dict, on_page: bool) -> dict:
    event = next(
        event
        for event in config["dependencies"]
        if event["api_name"] == ("compose" if on_page else "write")
    )
    data = [visit.title, visit.task, "gpt2", visit.seed, None]
    if on_page:
        typed = {"Song title": visit.title, "Length": visit.task, "Seed": str(visit.seed)}
        fields = {component["id"]: component["props"] for component in config["components"]}
        data = [typed.get(fields[i]["label"], fields[i].get("value")) for i in event["inputs"]]
    return {"data": data, "fn_index": event["id"], "session_hash": f"visit{visit.seed}"}


def make_visit(client: httpx2.Client, config: dict, rng: random.Random) -> Visit:
    title = f"{rng.choice(COLOURS)} {rng.choice(THINGS)}"
    visit = Visit(title, rng.choice(["song", "song", "verse", "line"]), rng.randrange(2**32))
    on_page, leaves = rng.random() < 0.5, rng.random() < 0.1
    if on_page:
        client.get("/").raise_for_status()
    started = time.perf_counter()
    joined = client.post("/gradio_api/queue/join", json=request_of(visit, config, on_page))
    if not joined.is_success:
        visit.outcome = "busy" if joined.status_code == 503 else "error"
        return visit
    with client.stream("GET", f"/gradio_api/queue/data?session_hash=visit{visit.seed}") as stream:
        for message in (json.loads(line[5:]) for line in stream.iter_lines() if line):
            if message["msg"] == "process_generating" and visit.first_line_seconds is None:
                visit.first_line_seconds = time.perf_counter() - started
                if leaves:
                    visit.outcome = "left"
                    break
            if message["msg"] == "process_completed" and message["success"]:
                (answer,) = message["output"]["data"]
                sections = answer["sheet"]["sections"] if on_page else [answer]
                visit.lines = [line for section in sections for line in section["lines"]]
                is_own = answer.get("sheet", answer)["title"] == title
                visit.outcome = "written" if is_own else "mixed up"
                visit.seconds = time.perf_counter() - started
    return visit


def visitor(url: str, seed: int, deadline: float) -> list[Visit]:
    rng, visits = random.Random(seed), []
    with httpx2.Client(base_url=url, timeout=300) as client:
        config = client.get("/config").json()
        while time.monotonic() < deadline:
            visits.append(make_visit(client, config, rng))
            time.sleep(rng.uniform(1, 5))
    return visits


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=20)
    parser.add_argument("--minutes", type=int, default=5)
    parser.add_argument("--checked", type=int, default=30, help="drafts to write again, alone")
    options = parser.parse_args()
    with running_demo() as (url, server), ThreadPoolExecutor(options.visitors) as pool:
        deadline = time.monotonic() + 60 * options.minutes
        jobs = [pool.submit(visitor, url, seed, deadline) for seed in range(options.visitors)]
        for minute in range(1, options.minutes + 1):
            sizes = [time.sleep(2) or server.memory_info().rss / 1e6 for _ in range(30)]
            print(f"minute {minute}: median {statistics.median(sizes):,.0f} MB", flush=True)
        visits = [visit for job in jobs for visit in job.result()]
    print(dict(Counter(visit.outcome for visit in visits)))
    for name in ("first_line_seconds", "seconds"):
        waits = [wait for visit in visits if (wait := getattr(visit, name)) is not None]
        print(
            "{}: median {:.1f}, 95th percentile {:.1f}".format(
                name, *np.percentile(waits, [50, 95])
            )
        )
    lyricist, written = Lyricist.from_pretrained(), [visit for visit in visits if visit.lines]
    checked = random.Random(0).sample(written, min(options.checked, len(written)))
    same = sum(lyricist.write(v.title, task=v.task, seed=v.seed).lines == v.lines for v in checked)
    print(f"{same} of {len(checked)} drafts are what the same request writes alone")
