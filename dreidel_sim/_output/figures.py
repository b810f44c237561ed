"""Figures with one look, which touch neither pyplot nor the user's matplotlib settings."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from .progress import note, notebook_display

GREY = "#666666"
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "figure.dpi": 130,
    "font.size": 10.5,
    "grid.color": "#E4E4E4",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "legend.title_fontsize": 9,
    "text.parse_math": False,  # a $ in a user's name is just a $
}
_styling = threading.RLock()  # matplotlib's settings are shared by all threads


class ShownFigure(Figure):
    """A figure that shows itself in a notebook without pyplot, and so without pyplot's global state."""

    def _repr_png_(self) -> bytes:
        return png(self)

    def show(self, warn: bool = True) -> None:
        """Show it in the notebook, or else in a window. A script waits until that is closed."""
        display = notebook_display()
        if display:
            display({"image/png": png(self), "text/plain": repr(self)}, raw=True)
            return
        from matplotlib import pyplot  # only a window needs it, and it would pick a backend for the user

        with style():
            self.draw_without_rendering()  # the ticks are made at the first drawing, and take their look then
        pyplot.figure(FigureClass=cast(Any, lambda **_settings: self))
        if type(self.canvas) is not FigureCanvasAgg:
            pyplot.show()
            return
        pyplot.close(self)
        if warn:
            note("there is no screen to show the chart on. Write it to a file with .savefig('chart.png').")


@contextmanager
def style() -> Iterator[None]:
    defaults = {name: value for name, value in mpl.rcParamsDefault.items() if not name.startswith("backend")}
    with _styling, mpl.rc_context(defaults | _STYLE):
        yield


def png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    with style():
        figure.savefig(buffer, format="png", metadata={"Software": None})
    return buffer.getvalue()
