"""The Write tab: a brief, and an editor for the song that comes of it."""

import secrets
from collections.abc import Callable, Iterator
from typing import Any, cast

import gradio as gr

from popnet.composing.composer import DEFAULT_CANDIDATES
from popnet.decoding.draft import Draft
from popnet.demo.controls import read_seed, title_bar
from popnet.demo.editor import Message, song_editor, tell
from popnet.demo.limits import MAX_CANDIDATES, WRITING_QUEUE, choose, visitor_options
from popnet.demo.sheet import from_sheet, to_sheet
from popnet.demo.stage import Stage
from popnet.demo.streams import paced
from popnet.errors import PopNetError
from popnet.lyricist import NOT_FOR_REWRITING, Lyricist
from popnet.request import Options
from popnet.song import TASKS

_MODELS = [("GPT-2", "gpt2"), ("LSTM", "lstm")]


def write_tab(stage: Stage) -> None:
    lyricists = stage.lyricists
    title, write, stop = title_bar("Song title", "Write a song", autofocus=True)
    controls = _brief_controls()
    editor, inbox = song_editor(stage)

    def read_controls(values: tuple[Any, ...]) -> tuple[Lyricist, Options]:
        given = {name: value or None for name, value in zip(controls, values, strict=True)}
        lyricist = choose(lyricists, given.pop("model"))
        return lyricist, visitor_options(given | {"seed": read_seed(given["seed"])})

    def compose(title: str, *values: Any) -> Iterator[Message]:
        def messages() -> Iterator[Message]:
            lyricist, options = read_controls(values)
            for draft in lyricist.stream(title or "", **options):
                yield {"sheet": to_sheet(draft), "status": "Writing…"}
            yield _finished(draft) | {"status": f"Seed {draft.seed} writes this again."}

        yield from _as_one_run(messages)

    def revise(event: gr.EventData, *values: Any) -> Iterator[Message]:
        def messages() -> Iterator[Message]:
            lyricist, given = read_controls(values)
            # With a fixed seed, asking again would only offer the same lines again.
            options = cast(Options, {**given, **dict.fromkeys((*NOT_FOR_REWRITING, "seed"))})
            song = from_sheet(getattr(event, "sheet", None))
            if line := getattr(event, "alternatives", None):
                yield {"line": line, "alternatives": lyricist.alternatives(song, line, **options)}
                return
            sections, keep = (getattr(event, name, ()) for name in ("sections", "keep"))
            for draft in lyricist.stream_rewrite(song, sections, (), keep, options):  # noqa: B007
                yield {"status": "Rewriting…"}
            yield _finished(draft) | {"status": "Rewritten.", "keepLocks": True}

        yield from _as_one_run(messages)

    inputs = list(controls.values())
    how: dict[str, Any] = {
        "api_visibility": "private",
        "show_progress": "hidden",
        "concurrency_id": WRITING_QUEUE,
    }
    asks = [write.click, title.submit]
    gr.on(asks, None, js=f"() => {tell('{busy: true, status: `Waiting for the model…`}')}")
    runs = [
        gr.on(asks, compose, [title, *inputs], inbox, **how),
        editor.submit(revise, inputs, inbox, **how),
    ]
    failure = "{failed: true, error: 'The server is busy or out of reach; try again shortly.'}"
    for run in runs:
        run.failure(None, js=f"() => {tell(failure)}")
    stop.click(None, js=f"() => {tell('{stopped: true}')}", cancels=runs)


def _brief_controls() -> dict[str, Any]:
    def text(label: str, example: str, info: str | None = None, lines: int = 1) -> gr.Textbox:
        most = 1 if lines == 1 else 12
        return gr.Textbox(
            label=label, placeholder=example, info=info, lines=lines, max_lines=most, min_width=220
        )

    controls: dict[str, Any] = {}
    with gr.Accordion("Shape the song", open=False):
        with gr.Row():
            controls["form"] = text("Form", "verse chorus verse chorus bridge chorus")
            controls["rhyme"] = text("Rhyme scheme", "ABAB, or verse:XAXA chorus:AABB")
            controls["syllables"] = text("Syllables a line", "8,6,8,6")
        with gr.Row():
            controls["genre"] = text("Genre", "pop, rock, country, r&b, hip-hop")
            controls["artist"] = text("In the style of", "an artist")
            controls["avoid"] = text("Words to avoid", "baby, heart")
        with gr.Row():
            controls["start"] = text("Opening words", "I left my keys", "Or whole lines", 3)
            controls["tune"] = text(
                "Fit this tune", "Paste lyrics", "Borrows their form, counts and rhyme scheme", 3
            )
        with gr.Row():
            controls["near_rhyme"] = gr.Checkbox(label="Near rhymes will do")
            controls["profanity"] = gr.Checkbox(label="Allow profanity")
        with gr.Row():
            controls["task"] = gr.Radio(list(TASKS), value="song", label="Length")
            controls["model"] = gr.Radio(_MODELS, value="gpt2", label="Model")
        with gr.Row():
            controls["candidates"] = gr.Slider(
                1, MAX_CANDIDATES, DEFAULT_CANDIDATES, step=1, label="Tries a line"
            )
            controls["seed"] = text("Seed", "a new one each time")
    return controls


def _finished(draft: Draft) -> Message:
    return {"sheet": to_sheet(draft), "missed": draft.missed, "done": True}


def _as_one_run(messages: Callable[[], Iterator[Message]]) -> Iterator[Message]:
    """The run's name lets the editor undo all of its messages as one step."""
    run = {"run": secrets.token_hex(8)}
    try:
        for message in paced(messages()):
            yield run | message
    except PopNetError as error:
        yield run | {"error": str(error)}
