"""Text that stays text when a spreadsheet opens it."""


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = text.strip()
    return f"'{text}" if text.startswith(tuple("=+-@")) else text
