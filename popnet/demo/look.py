"""The page's colours, type and files. It loads nothing from another host."""

from pathlib import Path

import gradio as gr

from popnet.analysis.report import report_style

ASSETS = Path(__file__).parent / "assets"


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def page_head() -> str:
    """Gradio confines its `css` to the components, and these rules must reach its own frame."""
    return f"<style>{asset('page.css')}</style>"


def component_style() -> str:
    return "".join(map(asset, ("editor.css", "sheets.css", "scoreboard.css"))) + report_style()


def theme() -> gr.themes.Base:
    return gr.themes.Default(
        primary_hue="violet",
        secondary_hue="violet",
        neutral_hue="zinc",
        radius_size="lg",
        font=["system-ui", "sans-serif"],
        font_mono=["ui-monospace", "monospace"],
    ).set(
        body_background_fill="#faf8f5",
        body_background_fill_dark="#16131c",
        block_background_fill_dark="#211d2a",
        input_background_fill_dark="#2c2737",
        border_color_primary_dark="#3a3447",
        body_text_color_subdued="*neutral_600",
        body_text_color_subdued_dark="*neutral_300",
        input_placeholder_color="*neutral_500",
        input_placeholder_color_dark="*neutral_400",
        input_border_color_focus="*primary_500",
        input_border_color_focus_dark="*primary_300",
        checkbox_border_color="*neutral_400",
        checkbox_border_color_dark="*neutral_500",
        color_accent="*primary_600",
        button_primary_background_fill="*primary_600",
        button_primary_background_fill_hover="*primary_700",
        button_secondary_background_fill="*block_background_fill",
        button_secondary_background_fill_dark="*block_background_fill",
        button_secondary_background_fill_hover="*primary_50",
        button_secondary_background_fill_hover_dark="*input_background_fill",
        button_secondary_border_color="*border_color_primary",
        button_secondary_border_color_dark="*border_color_primary",
        checkbox_border_radius="4px",
        button_border_width="1px",
        button_large_text_size="*text_md",
    )
