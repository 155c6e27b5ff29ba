"""A model's card, from what its run recorded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from popnet.cards import Links, write_card
from popnet.hub.saved import SavedModel
from popnet.models.prompt import Prompt

_TITLE = "Paper Moon Motel"


@dataclass(frozen=True)
class Results:
    """What an evaluation found for one model."""

    about: str
    tables: dict[str, list[list[str]]]  # by heading
    index: list[dict[str, Any]]  # the entries of `model-index`


def index_entry(dataset: dict[str, str], metrics: dict[str, tuple[str, float]]) -> dict[str, Any]:
    """`metrics` gives each one's heading and value, by its key."""
    return {
        "task": {"type": "text-generation"},
        "dataset": {"type": "lyrics"} | dataset,
        "metrics": [
            {"type": key, "name": heading, "value": round(value, 4)}
            for key, (heading, value) in metrics.items()
        ],
    }


def write_model_card(
    saved: SavedModel,
    folder: Path,
    repo_id: str | None,
    links: Links,
    results: Results | None,
) -> None:
    training, task = saved.info.training, saved.info.sample_task
    settings = training.get("settings", {})
    index, losses = results.index if results else [], []
    if training:
        losses = [training["validation_losses"][str(step)] for step in (0, training["best_step"])]
        held_out = {"name": training.get("data", "its songs"), "split": "validation"}
        index = [*index, index_entry(held_out, {"loss": ("Nats a token", losses[1])})]
    heading = repo_id.partition("/")[2] if repo_id else "A PopNet model"
    metadata = {
        "library_name": "transformers",
        "pipeline_tag": "text-generation",
        "tags": ["lyrics", "popnet"],
        "language": [code for code in settings.get("languages", ()) if code != "all"],
        "base_model": saved.hub_base,
        "datasets": links.dataset and links.songs == training.get("data") and [links.dataset],
        "model-index": index and [{"name": heading, "results": index}],
    }
    fields = {
        "heading": heading,
        "name": repo_id or "path/to/this/folder",
        "is_lstm": saved.is_lstm,
        "tasks": saved.info.tasks,
        "task": task,
        "title": _TITLE,
        "prompt": saved.info.prompt_format.source(Prompt(_TITLE, task), saved.is_lstm),
        "has_adapter": (folder / "adapter").is_dir(),
        "base": saved.hub_base,
        "training": training,
        "parent": None if settings.get("from_scratch") else settings.get("base_model"),
        "settings": [["Setting", "Value"], *([key, str(v)] for key, v in settings.items())],
        "losses": losses,
        "results": results,
        "links": links,
    }
    write_card(folder, "model.md", metadata, fields)
