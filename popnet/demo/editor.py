"""The song editor. The song lives in the browser, and the server keeps nothing between calls."""

import json
from collections.abc import Callable
from functools import wraps
from string import Template
from typing import Any

import gradio as gr

from popnet.corpus.drafts import read_draft
from popnet.demo.limits import check_length
from popnet.demo.look import asset
from popnet.demo.sheet import from_sheet, line_marks, to_sheet
from popnet.demo.stage import UNCHECKED, Stage
from popnet.errors import PopNetError
from popnet.exports import FORMATS, export
from popnet.request import MAX_TITLE_CHARACTERS
from popnet.song import LABELS
from popnet.text.copies import LIMITS, NO_FINGERPRINTS

_FORMAT_NAMES = {
    "text": "Text",
    "chordpro": "ChordPro",
    "suno": "Suno",
    "ace-step": "ACE-Step",
    "yue": "YuE",
}
_MARKED = f"<mark>Marked words</mark> are in the training lyrics. {LIMITS}"

Message = dict[str, Any]


def song_editor(stage: Stage) -> tuple[gr.HTML, gr.HTML]:
    """The editor, which submits requests for new lines, and the inbox that takes the answers."""
    checker = stage.lyricists["gpt2"]
    fingerprints = checker.fingerprints if stage.may_check(checker) else None
    legend = _MARKED if fingerprints else UNCHECKED if checker.fingerprints else NO_FINGERPRINTS

    @_answering
    def marks(sheet: Any) -> Message:
        return {"marks": line_marks(from_sheet(sheet), fingerprints)}

    @_answering
    def exported(request: Any) -> Message:
        return {"text": export(from_sheet(request), request.get("format"))}

    @_answering
    def pasted(text: Any) -> Message:
        check_length("lyrics", text)
        return {"sheet": to_sheet(from_sheet(to_sheet(read_draft(text))))}

    scripts = [f"const LABELS = {json.dumps(LABELS)};", *map(asset, ("draft.js", "editor.js"))]
    editor = gr.HTML(
        html_template=Template(asset("editor.html")).substitute(
            legend=legend,
            title_characters=MAX_TITLE_CHARACTERS,
            formats="".join(
                f'<option value="{key}">{_FORMAT_NAMES[key]}</option>' for key in FORMATS
            ),
        ),
        js_on_load="\n".join(scripts),
        server_functions=[marks, exported, pasted],
        apply_default_css=False,
        elem_id="editor",
    )
    # A component that receives a value is drawn again, which would wipe the editor's own page.
    inbox = gr.HTML(
        html_template="",
        js_on_load=f"watch('value', () => {tell('props.value')})",
        elem_id="inbox",
    )
    return editor, inbox


def tell(message: str) -> str:
    """JavaScript that hands `message` to the editor."""
    return f"{{ window.dispatchEvent(new CustomEvent('popnet', {{detail: {message}}})); }}"


def _answering(call: Callable[[Any], Message]) -> Callable[[Any], Message]:
    @wraps(call)
    def answer(data: Any) -> Message:
        try:
            return call(data)
        except PopNetError as error:
            return {"error": str(error)}

    return answer
