"""The card of a prepared folder, which also tells `load_dataset` where each split is."""

from collections.abc import Mapping
from pathlib import Path

from popnet.cards import Links, write_card


def write_dataset_card(
    folder: Path,
    rows: Mapping[str, Mapping[str, int]],
    source: str,
    repo_id: str | None,
    links: Links,
) -> None:
    configs = [
        {"config_name": task, "default": task == "song", "data_files": files}
        for task, counts in rows.items()
        if (files := [{"split": s, "path": f"{task}/{s}.parquet"} for s in counts if counts[s]])
    ]
    metadata = {
        "task_categories": ["text-generation"],
        "tags": ["lyrics", "popnet"],
        "configs": configs,
    }
    fields = {
        "name": repo_id or "path/to/this/folder",
        "source": source,
        "songs": f"{sum(rows['song'].values()):,}",
        "rows": [
            ["Dataset", *map(str.capitalize, rows["song"])],
            *([task, *(f"{count:,}" for count in rows[task].values())] for task in rows),
        ],
        "links": links,
    }
    write_card(folder, "dataset.md", metadata, fields)
