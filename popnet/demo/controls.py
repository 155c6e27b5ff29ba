"""What the tabs share."""

import html
import json

import gradio as gr

from popnet.errors import PopNetError
from popnet.request import new_seed

_EXAMPLE_TITLES = ["Midnight Laundromat", "Call Me When It Rains", "Gasoline Summer", "Almost Home"]


def title_bar(label: str, action: str, autofocus: bool) -> tuple[gr.Textbox, gr.Button, gr.Button]:
    """The title's field, the button that writes, and Stop, over some titles to try."""
    with gr.Row(elem_classes="ask"):
        title = gr.Textbox(
            label=label,
            placeholder="Type a title",
            container=False,
            autofocus=autofocus,
            max_lines=1,
            elem_classes="title",
        )
        write, stop = gr.Button(action, variant="primary"), gr.Button("Stop")
    with gr.Row(elem_classes="examples"):
        gr.HTML("Or try")
        for example in _EXAMPLE_TITLES:
            button = gr.Button(example, size="sm")
            button.click(None, None, title, js=f"() => {json.dumps(example)}")
    return title, write, stop


def read_seed(text: str | None) -> int:
    try:
        return int(text) if text and text.strip() else new_seed()
    except ValueError:
        raise PopNetError("The seed must be a whole number, or empty.") from None


def note(text: str) -> gr.HTML:
    return gr.HTML(f'<p class="note">{html.escape(text)}</p>')


def lyric_sheet(heading: str, about: str, text: str) -> str:
    lines = "".join(
        f"<p class=label>{html.escape(line[1:-1])}</p>"
        if line.startswith("[")
        else f"<p>{html.escape(line)}</p>"
        for line in text.splitlines()
    )
    return (
        f'<article class="sheet"><h2>{heading}</h2><p class="about">{about}</p>'
        f'<div class="lyrics">{lines}</div></article>'
    )
