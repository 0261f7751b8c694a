"""The layouts that reports for the terminal share."""

from typing import Any

from rich import box
from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table


def ruled_table(*headings: str, **options: Any) -> Table:
    """A table with one rule, below its headings. `options` are rich's."""
    return Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, **options)


def indented(text: RenderableType, columns: int = 2) -> RenderableType:
    """Lines that wrap are indented too."""
    return Padding(text, (0, 0, 0, columns), expand=False)
