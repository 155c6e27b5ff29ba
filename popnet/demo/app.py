"""Put the tabs together and serve them."""

from collections.abc import Sequence
from pathlib import Path

import gradio as gr

from popnet.analysis.report import report_style
from popnet.demo.compare import compare_tab
from popnet.demo.controls import asset
from popnet.demo.corpus import corpus_tab
from popnet.demo.metrics import metrics_tab
from popnet.demo.rank import rank_tab
from popnet.demo.stage import Stage
from popnet.demo.write import write_tab
from popnet.errors import PopNetError
from popnet.evaluation.report import load_report

_MAX_QUEUE, _MAX_UPLOAD = 32, "20mb"


def build_app(models: dict[str, str], data: Sequence[str], report: Path, votes: Path) -> gr.Blocks:
    """`models` names what to load as "baseline", "gpt2" and "lstm"."""
    saved_report, stage = load_report(report), Stage.load(models, data)
    samples = "These are the sample songs that come with PopNet, written by a language model. "
    about = (
        "" if data else samples + "To see your own, start it with `popnet demo --data my-lyrics/`."
    )
    app = gr.Blocks(title="PopNet", analytics_enabled=False, delete_cache=(3600, 3600))
    with app:
        gr.Markdown("# PopNet\nType a title, and get a song to work on.")
        with gr.Tab("Write"):
            write_tab(stage.lyricists)
        with gr.Tab("Compare"):
            compared = compare_tab(stage.lyricists)
        with gr.Tab("Metrics"):
            metrics_tab(stage, saved_report, compared)
        with gr.Tab("Rank") as tab:
            rank_tab(tab, stage, votes)
        with gr.Tab("Corpus") as tab:
            corpus_tab(tab, stage.songs, about)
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
            css="".join(map(asset, ("editor.css", "compare.css", "scoreboard.css")))
            + report_style(),
            footer_links=[],
            max_file_size=_MAX_UPLOAD,
            ssr_mode=False,
            run_history=False,
        )
    except OSError as error:
        raise PopNetError(
            "The address is taken or not this machine's; try another --port."
        ) from error
