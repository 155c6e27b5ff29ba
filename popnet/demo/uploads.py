"""Lyrics from a visitor's files. They come inside the request, and are gone when it ends."""

import base64
import tempfile
from pathlib import Path, PureWindowsPath
from typing import Any

import gradio as gr

from popnet.corpus.build import read_generated
from popnet.demo.limits import MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES
from popnet.demo.look import asset
from popnet.errors import PopNetError, require_one_of
from popnet.song import Song

# None of these is packed, so none can unpack to more than was sent.
_FORMATS = (".txt", ".md", ".json", ".jsonl", ".csv", ".tsv", ".lrc", ".cho")
_LIMIT = f"Choose at most {MAX_UPLOAD_FILES} files, and {MAX_UPLOAD_BYTES // 10**6} MB in all."


def file_picker() -> gr.HTML:
    """It submits an event whose `files` are what `read_uploads` takes."""
    return gr.HTML(
        html_template=(
            f'<label class="picker">Files of lyrics ({" ".join(_FORMATS)})'
            f'<input type="file" multiple accept="{",".join(_FORMATS)}"></label>'
        ),
        js_on_load=f"const MAX_BYTES = {MAX_UPLOAD_BYTES}, LIMIT = '{_LIMIT}';"
        + asset("picker.js"),
    )


def read_uploads(files: Any) -> tuple[list[Song], str]:
    """Of a list of names with their bytes in base 64: the songs, and a note on any left out."""
    try:
        contents = [(PureWindowsPath(name).name, base64.b64decode(data)) for name, data in files]
    except (TypeError, ValueError):
        raise PopNetError("Those are not files.") from None
    if len(contents) > MAX_UPLOAD_FILES or sum(len(d) for _, d in contents) > MAX_UPLOAD_BYTES:
        raise PopNetError(_LIMIT)
    if not contents:
        return [], ""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name, _ in contents]
        for path, (name, data) in zip(paths, contents, strict=True):
            require_one_of("kind of file", path.suffix.lower(), _FORMATS)
            if not name.isprintable() or len(name.encode()) > 200 or path.exists():
                raise PopNetError("Give each file a short name of its own.")
            path.write_bytes(data)
        # A visitor knows a file by its name, and has no business with where the server put it.
        try:
            songs, notes = read_generated(paths)
        except PopNetError as error:
            raise PopNetError(_without(folder, str(error))) from None
        return songs, _without(folder, notes)


def _without(folder: str, message: str) -> str:
    return message.replace(str(Path(folder, "x"))[:-1], "")
