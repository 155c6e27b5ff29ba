"""The prepared folder: the paper's three datasets, as `datasets.load_dataset` opens them."""

import csv
from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path

from popnet.cards import Links
from popnet.corpus.dataset_card import write_dataset_card
from popnet.corpus.record import Dropped
from popnet.corpus.splits import Splits
from popnet.corpus.tasks import task_targets
from popnet.errors import PopNetError
from popnet.song import TASKS, Song, Task, parse_sections, render_sections
from popnet.spreadsheet import as_cell
from popnet.storage import MANIFEST, atomic_folder, check_replaceable, read_manifest, write_manifest

DROPPED_FILE = "dropped.csv"

RowCounts = dict[str, dict[str, int]]  # task -> split -> rows


def is_prepared(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def check_output(folder: Path, sources: Sequence[str]) -> None:
    check_replaceable(folder, "dataset")
    if any(Path(source).resolve().is_relative_to(folder.resolve()) for source in sources):
        raise PopNetError(
            f"{folder} is also a source or holds one, which would be lost; name another output."
        )


def save_prepared(
    folder: Path,
    splits: Splits,
    dropped: list[Dropped] | None,
    source: str,
    repo_id: str | None = None,
    links: Links | None = None,
) -> RowCounts:
    """The last three are for its card."""
    check_replaceable(folder, "dataset")
    with atomic_folder(folder) as partial:
        rows: RowCounts = {
            task: {
                split: _write_rows(partial / task / f"{split}.parquet", task, songs)
                for split, songs in splits.items()
            }
            for task in TASKS
        }
        if dropped is not None:
            _write_dropped(partial / DROPPED_FILE, dropped)
        write_dataset_card(partial, rows, source, repo_id, links or Links())
        write_manifest(partial, "dataset", {"source": source, "rows": rows})
    return rows


def load_prepared(folder: Path) -> list[Song]:
    from pyarrow.parquet import ParquetFile

    songs = []
    for split, count in read_manifest(folder, "dataset")["rows"]["song"].items():
        path = folder / "song" / f"{split}.parquet"
        try:
            batches = ParquetFile(path).iter_batches(1024) if count else ()
            songs += [
                Song(row["title"], parse_sections(row["lyrics"]), row["artist"], row["genre"])
                for batch in batches
                for row in batch.to_pylist()
            ]
        except (OSError, ValueError) as error:
            raise PopNetError(f"{path} is missing or damaged; prepare the songs again.") from error
    return songs


def _write_rows(path: Path, task: Task, songs: list[Song]) -> int:
    """An empty split gets no file, because `load_dataset` refuses one."""
    import pyarrow
    from pyarrow.parquet import write_table

    rows = [
        {"title": s.title, "lyrics": render_sections(target), "artist": s.artist, "genre": s.genre}
        for s in songs
        for target in task_targets(s, task)
    ]
    if rows:
        path.parent.mkdir(exist_ok=True)
        write_table(pyarrow.Table.from_pylist(rows), path, row_group_size=10_000)
    return len(rows)


def _write_dropped(path: Path, dropped: list[Dropped]) -> None:
    # Excel needs the byte-order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(column.name for column in fields(Dropped))
        writer.writerows(map(as_cell, astuple(entry)) for entry in dropped)
