"""Score systems on a benchmark. It yields as it goes, so a caller can show progress or stop."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from popnet import __version__
from popnet.errors import PopNetError, require_between, require_one_of
from popnet.evaluation import relevance
from popnet.evaluation.bertscore import DEFAULT_MODEL, MODELS, BERTScorer
from popnet.evaluation.items import Benchmark, item_id
from popnet.evaluation.metrics import METRICS, Result, load_metric
from popnet.evaluation.report import Report
from popnet.evaluation.store import Store, digest
from popnet.evaluation.systems import FileSystem, ModelSystem
from popnet.evaluation.unigrams import Unigrams
from popnet.request import MAX_SEED
from popnet.song import TASKS, Song, Task
from popnet.storage import stamp
from popnet.text.fingerprints import Fingerprints
from popnet.text.words import match_key, song_words

System = ModelSystem | FileSystem
_LEARNT_SHARE = 0.5  # of a reference's words in known runs, above which a model has seen it


class Step(NamedTuple):
    doing: str
    done: int
    total: int


@dataclass(frozen=True, kw_only=True)
class Plan:
    data: str  # a name for the dataset
    split: str = "test"
    tasks: tuple[Task, ...] = TASKS
    songs: int = 100
    seed: int = 0
    metrics: tuple[str, ...] = tuple(METRICS)
    bertscore_model: str = DEFAULT_MODEL

    def __post_init__(self) -> None:
        require_between("songs", self.songs, 1, 10**5)
        require_between("seed", self.seed, 0, MAX_SEED)
        require_one_of("BERTScore model", self.bertscore_model, MODELS)
        for metric in self.metrics:
            require_one_of("metric", metric, METRICS)


class Scorer:
    """Feeds each metric what it needs, and builds the costly parts once."""

    def __init__(self, training: Sequence[Song], bertscore_model: str) -> None:
        self._training, self._bertscore_model = training, bertscore_model
        self._bertscorer = BERTScorer(bertscore_model)

    @cached_property
    def training_digest(self) -> str:
        return digest(sorted(map(item_id, self._training)))

    @cached_property
    def fingerprints(self) -> Fingerprints:
        return Fingerprints.of(self._training)

    @cached_property
    def _unigrams(self) -> Unigrams:
        return Unigrams(word for song in self._training for word in song_words(song))

    def score(
        self,
        name: str,
        texts: Sequence[str],
        references: Sequence[Song],
        task: Task,
        model: ModelSystem | None,
    ) -> Result:
        metric = load_metric(name)
        columns = {
            "predictions": list(texts),
            "references": [reference.text for reference in references],
            "titles": [reference.title for reference in references],
        }
        arguments: dict[str, Any] = {column: columns[column] for column in metric.inputs}
        if name == "bits_per_byte":
            if model is None:
                return {}
            arguments |= {"model": model.model, "task": task}
        elif name == "bertscore":
            arguments["model"] = self._bertscorer
        elif name == "unigram_perplexity":
            arguments["training"] = self._unigrams
        elif name == "copy_rate":
            arguments["training"] = (model and model.fingerprints) or self.fingerprints
        result: Result = metric.compute(**arguments)
        result.pop("scores", None)
        return result

    def forget_references(self) -> None:
        self._bertscorer = BERTScorer(self._bertscore_model)

    def key(self, name: str) -> str:
        """What a score depends on besides its texts and its model."""
        if name in ("unigram_perplexity", "copy_rate"):
            return self.training_digest
        return self._bertscore_model if name == "bertscore" else ""


def evaluation(
    plan: Plan, benchmark: Benchmark, systems: Sequence[System], store: Store
) -> Iterator[Step | Report]:
    """Steps, and last the report."""
    scorer = Scorer(benchmark.training, plan.bertscore_model)
    jobs = {task: job for task in plan.tasks if (job := _job(plan, benchmark, systems, task))}
    if not jobs:
        raise PopNetError(f"None of those models learnt the {' or '.join(plan.tasks)} task.")
    total = sum(
        len(references) * sum(isinstance(system, ModelSystem) for system in able)
        + (len(able) + 1) * len(plan.metrics)
        for references, able in jobs.values()
    )
    done, tables = 0, {}
    for task, (references, able) in jobs.items():
        rows = []
        for system in (None, *able):
            name = system.name if system else benchmark.reference_name
            model = system if isinstance(system, ModelSystem) else None
            texts = system.texts(references) if isinstance(system, FileSystem) else []
            for reference in references[len(texts) :]:
                if model:
                    yield Step(f"{name} is writing {task}s", done, total)
                    done += 1
                texts.append(
                    model.text(reference, task, plan.seed, store) if model else reference.text
                )
            row: Result = {"name": name}
            for metric in plan.metrics:
                yield Step(f"{name}, {task}s: {metric.replace('_', ' ')}", done, total)
                done += 1
                inputs = [] if metric == "bits_per_byte" else texts
                sources = [scorer.key(metric), model.saved.weights_digest if model else ""]
                key = [metric, task, inputs, list(map(item_id, references)), sources]
                score = partial(scorer.score, metric, texts, references, task, model)
                row |= store.remember("scores", key, score)
            rows.append(row | ({"references_learnt": _learnt(model, references)} if model else {}))
        tables[task] = {"titles": len(references), "rows": rows}
    yield stamp("report") | {
        "popnet": __version__,
        "plan": asdict(plan),
        "data_digest": digest([scorer.training_digest, list(map(item_id, benchmark.held_out))]),
        "relevance_model": relevance.MODEL,
        "systems": [system.record() for system in systems],
        "tasks": tables,
    }


def _job(
    plan: Plan, benchmark: Benchmark, systems: Sequence[System], task: Task
) -> tuple[list[Song], list[System]] | None:
    """The task's references, which are those that any file has titles for, and its systems."""
    able = [s for s in systems if isinstance(s, FileSystem) or task in s.saved.info.tasks]
    if not able:
        return None
    references = benchmark.references(task)
    if titles := {t for system in able if isinstance(system, FileSystem) for t in system.titles()}:
        references = [r for r in references if match_key(r.title) in titles] or references
    return references[: plan.songs], able


def _learnt(model: ModelSystem, references: Sequence[Song]) -> int:
    """How many references are mostly runs of the model's training lyrics."""
    known = model.fingerprints
    words = map(song_words, references)
    return sum(bool(known.copied_words(w).mean() > _LEARNT_SHARE) for w in words) if known else 0
