"""Fill the Hub cards in hub_cards/."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import yaml

from popnet.locate import SHIPPED
from popnet.markdown import as_text, markdown_table

CARD = "README.md"


@dataclass(frozen=True)
class Links:
    """The Hub ids of the repositories that were published together."""

    models: tuple[str, ...] = ()
    dataset: str | None = None
    space: str | None = None
    songs: str = ""  # the name of what the dataset was made from


def write_card(
    folder: Path, template: str, metadata: Mapping[str, Any], fields: Mapping[str, Any]
) -> None:
    """A field stays text unless the template marks it `safe`. Empty metadata is left out."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(SHIPPED / "hub_cards"),
        finalize=lambda value: value if hasattr(value, "__html__") else as_text(str(value)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["table"] = markdown_table
    stated = {key: value for key, value in metadata.items() if value}
    header = yaml.safe_dump(stated, sort_keys=False, allow_unicode=True)
    body = environment.get_template(template).render(fields).strip()
    (folder / CARD).write_text(f"---\n{header}---\n\n{body}\n", encoding="utf-8")
