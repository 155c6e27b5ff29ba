"""A model's songs beside real ones, on held-out titles.

Syllables and rhymes are read from CMU's file by code of this script's own, and copies are looked
for in the corpus's text, so that nothing here relies on the decoder's bookkeeping.
Drafts are kept in --output. To write them on several cores, start one run for each --part.
"""

import gzip
import math
import re
import statistics
from collections import defaultdict
from itertools import combinations, product
from pathlib import Path

from measuring import arguments

import popnet.text
from popnet import Song, read_songs
from popnet.evaluation import measures
from popnet.evaluation.items import Benchmark
from popnet.evaluation.store import Store
from popnet.evaluation.systems import ModelSystem
from popnet.song import parse_sections
from popnet.text.words import song_words

BRIEFS = [("ABAB", [8, 6, 8, 6]), ("AABB", [8] * 4), ("XAXA", [10, 7, 10, 7]), ("ABBA", [9] * 4)]
FORM = "verse:4 chorus:4"
JUDGE = "openai-community/gpt2-medium"


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.lower().replace("’", "'"))


def dictionary() -> dict[str, list[list[str]]]:
    entries = defaultdict(list)
    with gzip.open(Path(popnet.text.__file__).parent / "cmudict/cmudict.dict.gz", "rt") as file:
        for line in file:
            word, *phones = line.partition("#")[0].split()
            entries[word.partition("(")[0]].append(phones)
    return entries


CMU = dictionary()


def readings(word: str) -> list[list[str]]:
    """Each of the dictionary's. A word that it lacks has none, and fails its line."""
    return CMU.get(word, []) + (CMU.get(f"{word}g", []) if word.endswith("in") else [])


def has_syllables(line: str, count: int) -> bool:
    totals = {0}
    for word in words(line):
        sizes = {sum(phone[-1].isdigit() for phone in phones) for phones in readings(word)}
        totals = {total + size for total in totals for size in sizes}
    return count in totals


def rhyme(first: str, second: str) -> bool:
    def tail(phones: list[str]) -> list[str]:
        stressed = [i for i, phone in enumerate(phones) if phone[-1] in "12"] or [0]
        return [phone.rstrip("012") for phone in phones[stressed[-1] :]]

    a, b = words(first)[-1], words(second)[-1]
    return a != b and any(tail(x) == tail(y) for x, y in product(readings(a), readings(b)))


def runs(song: Song) -> set[str]:
    sung = [word.replace("'", "") for word in words(" ".join(song.lines))]
    return {" ".join(sung[start : start + 8]) for start in range(len(sung) - 7)}


def shape(songs: list[Song]) -> dict[str, float]:
    from popnet.analysis.stems import count_stems

    def sings(song: Song) -> bool:
        return f" {' '.join(words(song.title))} " in f" {' '.join(words(' '.join(song.lines)))} "

    return {
        "sing their title": statistics.mean(map(sings, songs)),
        "median words": statistics.median(len(song_words(s)) for s in songs),
        "median words, repeats aside": statistics.median(
            len(measures.fresh_words(s)) for s in songs
        ),
        "duplicate lines, mean": statistics.mean(map(measures.duplicate_line_share, songs)),
        "repetition score, median": statistics.median(count_stems(songs).repetition_scores),
        "rhymed lines, mean": statistics.mean(map(measures.rhymed_line_share, songs)),
    }


def constraints(drafts: list[Song]) -> None:
    counted, rhymed, uncountable = [], [], 0
    for index, draft in enumerate(drafts):
        scheme, counts = BRIEFS[index % len(BRIEFS)]
        for section in draft.sections:
            counted += map(has_syllables, section.lines, counts)
            uncountable += sum(not all(map(readings, words(line))) for line in section.lines)
            pairs = combinations(zip(scheme, section.lines, strict=True), 2)
            rhymed += [rhyme(a, b) for (x, a), (y, b) in pairs if x == y != "X"]
    print(f"lines with the syllables asked for: {sum(counted)} of {len(counted)}")
    print(f"  among the misses, lines with a word that the dictionary lacks: {uncountable}")
    print(f"rhymes asked for that rhyme: {sum(rhymed)} of {len(rhymed)}")


def perplexities(*groups: list[Song]) -> list[float]:
    """Of each draft's distinct lines, so that a hook sung twice does not flatter it."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from popnet.evaluation.linear import use_onednn

    model, tokenizer = (
        AutoModelForCausalLM.from_pretrained(JUDGE),
        AutoTokenizer.from_pretrained(JUDGE),
    )
    use_onednn(model.transformer)
    results = []
    for drafts in groups:
        nats = tokens = 0
        for draft in drafts:
            ids = torch.tensor(
                [tokenizer.encode("\n".join([tokenizer.eos_token, *dict.fromkeys(draft.lines)]))]
            )
            with torch.inference_mode():
                logits = model(input_ids=ids).logits[0, 1:-1]
            nats += torch.nn.functional.cross_entropy(logits, ids[0, 2:], reduction="sum").item()
            tokens += len(logits)
        results.append(math.exp(nats / tokens))
    return results


if __name__ == "__main__":
    options = arguments(
        __doc__,
        model="gpt2",
        split="test",
        titles=200,
        output="reports/targets",
        runs="default,unguarded,constrained",
        part="",
    )
    benchmark = Benchmark.of(read_songs(options.data), options.split)
    real = benchmark.references("song", options.titles)
    store, system = Store(Path(options.output)), ModelSystem(options.model, options.model)
    part, parts = map(int, (options.part or "1/1").split("/"))

    def write(settings: list[dict]) -> list[Song]:
        drafts = []
        for index in range(part - 1, len(real), parts):
            system.options = settings[index % len(settings)]
            text = system.text(real[index], "song", 0, store)
            drafts.append(Song(real[index].title, parse_sections(text)))
        return drafts

    wanted = options.runs.split(",")
    written = {
        name: write([settings])
        for name, settings in (("default", {}), ("unguarded", {"allow_copies": True}))
        if name in wanted
    }
    if "constrained" in wanted:
        bound = write([{"form": FORM, "rhyme": r, "syllables": s} for r, s in BRIEFS])
        free = write([{"form": FORM}])
    if options.part:
        raise SystemExit

    print(f"{options.model}, {len(real)} {options.split} titles")
    if "default" in written:
        ours, theirs = shape(written["default"]), shape(real)
        for name, value in ours.items():
            print(f"{name}: {value:.3f}, real {theirs[name]:.3f}, {value / theirs[name] - 1:+.0%}")
        pairs, real_pairs = map(sum, measures.distinct_pair_credits(written["default"], real))
        print(
            f"distinct word pairs: {pairs:,.0f}, real {real_pairs:,.0f}, {pairs / real_pairs:.1%}"
        )
    learnt = set().union(*map(runs, benchmark.training))
    for name, songs in (written | {"real": real}).items():
        print(f"{name}, with a copied run: {sum(bool(runs(song) & learnt) for song in songs)}")
    if "constrained" in wanted:
        constraints(bound)
        print(f"with a copied run: {sum(bool(runs(s) & learnt) for s in bound + free)}")
        with_them, without = perplexities(bound, free)
        print(f"perplexity: {with_them:.1f} against {without:.1f}, {with_them / without:.2f} times")
