"""CSV, TSV, xlsx and Parquet: one song a row."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from popnet.corpus.formats.columns import (
    FIELDS,
    Columns,
    find_columns,
    make_record,
    matching_columns,
)
from popnet.corpus.formats.files import MAX_FILE_BYTES, check_size, check_zip_size, open_text
from popnet.corpus.record import Dropped, Record
from popnet.errors import PopNetError

_HEADER_SEARCH_ROWS = 30
_LONE_QUOTE = re.compile(r'[^"]"[^"]')

Row = Sequence[object]


def read_delimited(path: Path, named: Columns) -> Iterator[Record | Dropped]:
    text = open_text(path)
    csv.field_size_limit(MAX_FILE_BYTES)
    opening = list(islice(text, _HEADER_SEARCH_ROWS))
    text.seek(0)
    delimiter = max(
        ",;\t|",
        key=lambda d: max(
            (_fields_in(r, named) for r in csv.reader(opening, delimiter=d)), default=0
        ),
    )
    lines_left = True
    unclosed: list[Dropped] = []

    def lines() -> Iterator[str]:
        nonlocal lines_left
        yield from _with_quotes_escaped(text)
        lines_left = False

    def rows() -> Iterator[Row]:
        for number, row in enumerate(
            csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
        ):
            if not lines_left:  # the reader looks past the last line only from inside a quote
                place, detail = f"{path}, row {number + 1}", "a quotation mark is never closed"
                unclosed.append(Dropped("unreadable", "", "", place, f"{detail}, so reading ends"))
                return
            yield row

    yield from _read_rows(rows(), str(path), named)
    yield from unclosed


def read_workbook(path: Path, named: Columns) -> Iterator[Record | Dropped]:
    from python_calamine import CalamineWorkbook

    check_zip_size(path, MAX_FILE_BYTES)
    with CalamineWorkbook.from_path(path) as workbook:
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
            place = f"{path}, sheet {name}"
            try:
                yield from _read_rows(rows, place, named)
            except PopNetError as error:
                yield Dropped("unreadable", "", "", place, str(error))


def read_parquet(path: Path, named: Columns) -> Iterator[Record]:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), MAX_FILE_BYTES)
        columns = find_columns(file.schema_arrow.names, named)
        number = unpacked_bytes = 0
        for batch in file.iter_batches(256, columns=list(dict.fromkeys(columns.values()))):
            unpacked_bytes += batch.nbytes  # the metadata counts a repeated value once
            check_size(unpacked_bytes, MAX_FILE_BYTES)
            for row in batch.to_pylist():
                number += 1
                yield make_record(row, columns, f"{path}, row {number}")


def _with_quotes_escaped(lines: Iterator[str]) -> Iterator[str]:
    """AZLyrics dumps quote every cell, but leave the quotation marks in a lyric as they are."""
    header = next(lines, "")
    yield header
    separators = header.count('","')
    for line in lines:
        row = line.strip()
        if separators and row.count('","') == separators and row[0] == row[-1] == '"':
            cells = row[1:-1].split('","')
            if any(_LONE_QUOTE.search(cell) for cell in cells):
                line = ",".join('"' + cell.replace('"', '""') + '"' for cell in cells) + "\n"
        yield line


def _fields_in(row: Row, named: Columns) -> int:
    names = [str(cell)[:100] for cell in row]
    return sum(bool(matching_columns(names, field, named)) for field in FIELDS)


def _read_rows(rows: Iterable[Row], place: str, named: Columns) -> Iterator[Record | Dropped]:
    filled = ((n, row) for n, row in enumerate(rows, 1) if any(str(cell).strip() for cell in row))
    opening = list(islice(filled, _HEADER_SEARCH_ROWS))
    if not opening:
        return
    start = max(range(len(opening)), key=lambda index: _fields_in(opening[index][1], named))
    header = opening[start][1]
    names = [str(cell) for cell in header]
    columns = find_columns(names, named)
    for number, row in chain(opening[start + 1 :], filled):
        if row == header:  # tables joined end to end
            continue
        record = make_record(dict(zip(names, row, strict=False)), columns, f"{place}, row {number}")
        short = len(row) <= names.index(columns["lyrics"])
        if short or any(str(cell).strip() for cell in row[len(names) :]):
            detail = f"{len(row)} cells under {len(names)} columns; a quotation mark may be missing"
            yield Dropped(
                "unreadable", record.title[:100], record.artist[:100], record.place, detail
            )
        else:
            yield record
