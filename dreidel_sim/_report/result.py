"""A finished report, as users get it."""

from collections.abc import Mapping
from pathlib import Path

from .._output.files import PathLike, write_files
from .._output.page import Page

HOW_TO_READ = (
    "A figure with a ± or a range comes from simulated games, and the truth lies within it 19 times in 20; "
    "for a percentage the ± is in points. Other figures are exact, or too steady to need one."
)


class Report:
    """A page with its charts and CSV files. It prints as its verdict, and a notebook shows it whole."""

    def __init__(self, page: Page, files: Mapping[str, bytes], seed: int) -> None:
        self._page, self._files = page, files
        self.seed = seed

    def to_html(self) -> str:
        """The page as one file, which needs no other and no network."""
        return self._page.html().decode()

    def save(self, folder: PathLike) -> list[Path]:
        """Write index.html, with each chart's PNG and CSV file and each card beside it. index.html is listed first.

        Args:
            folder: where to write them. A file of yours that is in the way is kept under another name.

        Example:
            >>> ds.report(ds.Hells(length=2, layers=3), n=500, threads=1).save("report")[0].name
            'index.html'
        """
        return write_files(folder, {"index.html": self._page.html(), **self._files})

    def __repr__(self) -> str:
        return "\n\n".join(part for part in (self._page.title, self._page.verdict_text(), self._page.subtitle) if part)

    def _repr_html_(self) -> str:
        return self._page.notebook_html()
