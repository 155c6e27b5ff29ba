"""Put the tabs and the API together."""

import html

import gradio as gr

from popnet.cores import on_zero_gpu
from popnet.demo.api import add_api
from popnet.demo.compare import compare_tab
from popnet.demo.corpus import corpus_tab
from popnet.demo.metrics import metrics_tab
from popnet.demo.rank import rank_tab
from popnet.demo.stage import Stage
from popnet.demo.write import write_tab


def build_app(stage: Stage) -> gr.Blocks:
    title, about = map(html.escape, (stage.space.title, stage.space.short_description))
    app = gr.Blocks(title=stage.space.title, analytics_enabled=False)
    with app:
        gr.HTML(f"<header><h1>{title}</h1><p>{about}</p></header>", elem_id="masthead")
        with gr.Tab("Write"):
            write_tab(stage)
        with gr.Tab("Compare"):
            compared = compare_tab(stage.lyricists)
        with gr.Tab("Metrics"):
            metrics_tab(stage, compared)
        with gr.Tab("Rank") as tab:
            rank_tab(tab, stage)
        with gr.Tab("Corpus") as tab:
            corpus_tab(tab, stage)
        add_api(stage)
        if on_zero_gpu():
            from popnet.demo.zero_gpu import add_gpu_api

            add_gpu_api(stage.space.models)
    return app
