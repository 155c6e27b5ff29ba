"""Put the tabs together and serve them."""

from collections.abc import Sequence

import gradio as gr

from popnet.analysis.report import report_style
from popnet.corpus.build import read_songs
from popnet.demo.compare import compare_tab
from popnet.demo.controls import asset
from popnet.demo.corpus import corpus_tab
from popnet.demo.write import write_tab
from popnet.errors import PopNetError
from popnet.lyricist import Lyricist

_MAX_QUEUE, _MAX_UPLOAD = 32, "20mb"


def build_app(models: dict[str, str], data: Sequence[str]) -> gr.Blocks:
    """`models` names what to load for each of the Compare tab's columns."""
    songs = read_songs(*data)
    lyricists = {column: Lyricist.from_pretrained(name) for column, name in models.items()}
    samples = "These are the sample songs that come with PopNet, written by a language model. "
    about = (
        "" if data else samples + "To see your own, start it with `popnet demo --data my-lyrics/`."
    )
    app = gr.Blocks(title="PopNet", analytics_enabled=False, delete_cache=(3600, 3600))
    with app:
        gr.Markdown("# PopNet\nType a title, and get a song to work on.")
        with gr.Tab("Write"):
            write_tab(lyricists)
        with gr.Tab("Compare"):
            compare_tab(lyricists)
        with gr.Tab("Corpus") as tab:
            corpus_tab(tab, songs, about)
    app.queue(max_size=_MAX_QUEUE)
    return app


def serve(app: gr.Blocks, host: str | None, port: int | None, open_browser: bool) -> None:
    fonts = ["system-ui", "sans-serif"]
    try:
        app.launch(
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            theme=gr.themes.Default(primary_hue="violet", font=fonts, font_mono=["monospace"]),
            css=asset("editor.css") + asset("compare.css") + report_style(),
            footer_links=[],
            max_file_size=_MAX_UPLOAD,
            ssr_mode=False,
            run_history=False,
        )
    except OSError as error:
        raise PopNetError(
            "The address is taken or not this machine's; try another --port."
        ) from error
