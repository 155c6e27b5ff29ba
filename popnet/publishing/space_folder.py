"""A folder that runs the demo on its own, as a Space does."""

import shutil
from dataclasses import replace
from pathlib import Path

from popnet.cards import Links, write_card
from popnet.evaluation.systems import NAMES
from popnet.locate import PACKAGE, SHIPPED, data_name
from popnet.publishing.spacefile import Space

# PyPI's torch for Linux brings gigabytes of CUDA libraries.
_CPU_TORCH = "--extra-index-url https://download.pytorch.org/whl/cpu\n"


def write_space(folder: Path, space: Space, repo_id: str, links: Links) -> None:
    """It holds the package itself, since a Space installs nothing from its own repository."""
    unwanted = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(PACKAGE, folder / "popnet", ignore=unwanted, copy_function=shutil.copyfile)
    for name in ("app.py", "LICENSE"):
        shutil.copyfile(SHIPPED / name, folder / name)
    if space.report:
        shutil.copyfile(space.report_path, folder / "report.json")
    replace(space, report="report.json" if space.report else "").save(folder)
    requirements = (SHIPPED / "requirements.txt").read_text(encoding="utf-8")
    extra = _CPU_TORCH if space.hardware.startswith("cpu") else "spaces>=0.51,<1\n"
    (folder / "requirements.txt").write_text(extra + requirements, encoding="utf-8")

    metadata = {
        "title": space.title,
        "emoji": "🎤",
        "short_description": space.short_description,
        "sdk": "gradio",
        "sdk_version": space.sdk_version,
        "python_version": space.python_version,
        "app_file": "app.py",
        "models": list(links.models),
        "datasets": list(space.dataset),
    }
    rows = [["Part", "Source"]]
    rows += [[NAMES[role], _described(name)] for role, name in space.models.items()]
    rows += [["Songs", data_name(space.dataset)]]
    fields = {"title": space.title, "name": repo_id, "rows": rows, "links": links}
    write_card(folder, "space.md", metadata, fields)


def _described(model: str) -> str:
    if model == "baseline":
        return "OpenAI's GPT-2 small"
    return "PopNet's starter model" if model in NAMES else model
