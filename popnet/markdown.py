"""Put people's text into Markdown, where it stays text."""

import re


def as_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&!$~])", r"\\\1", " ".join(text.split()))


def markdown_table(rows: list[list[str]]) -> str:
    lines = [[as_text(cell) for cell in row] for row in rows]
    lines.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
