"""The report's chapter on Dreidel-to-Go: that of any push-your-luck game, and the question of a biased dreidel."""

from typing import Any

from ..._luck.chapter import luck_chapter
from ..._output.charts import Bars, Point
from ..._output.page import Table
from ..._report.chapter import Chapter, Parts
from ..._report.facts import fact
from ..._report.plots import Plot
from ..._report.runs import Runs
from ..._report.words import in_points, number, percent
from .options import Spinning
from .rules import FACES

_WOODEN = (302, 109, 255, 134)  # 800 spins of a wooden dreidel, counted by Nemiroff and Nemiroff


def _bias(runs: Runs[Spinning]) -> Parts:
    game = runs.game
    dreidels: dict[str, Any] = {"Fair": (1, 1, 1, 1), "Real wooden": _WOODEN}
    for heavy in FACES:
        dreidels[f"{heavy} twice as likely"] = [2 if face == heavy else 1 for face in FACES]
    other, other_words = "Real wooden", "a real wooden dreidel"
    if not game.fair:
        other, other_words = "Yours", "your dreidel"
        dreidels = {"Yours": game.faces} | dreidels
    best, played = {}, {}
    for name, faces in dreidels.items():
        with runs.attempt(f"the dreidel “{name}”"):
            variant = game.with_rules(faces=faces)
            best[name], played[name] = runs.measure(variant.turn(), "best-ev"), runs.measure(variant, among=4)
    if {"Fair", other} <= played.keys():
        gelt, fair_gelt = (number(fact(best[name], "banked")) for name in (other, "Fair"))
        spins, fair_spins = (number(fact(played[name], "spins"), 1) for name in (other, "Fair"))
        yield (
            f"With {other_words}, best play earns {gelt} gelt from the full pot against {fair_gelt} with a fair one, "
            f"and a {game.unit_singular} takes {spins} spins against {fair_spins}."
        )
    counts = ", ".join(f"{face} {count}" for face, count in zip(FACES, _WOODEN, strict=True))
    yield Plot(
        "bias",
        Bars(
            "What best play earns, by dreidel",
            "",
            f"Gelt banked a turn, from a pot of {game.full_pot}",
            [Point(name, fact(result, "banked")) for name, result in best.items()],
        ),
        f"The wooden dreidel is one that Nemiroff and Nemiroff spun 800 times: {counts}.",
    )
    header = ["Dreidel", "Turns that bust", "Spins"]
    rows = [[name, percent(fact(each, "bust_rate")), number(fact(each, "spins"), 1)] for name, each in played.items()]
    if game.seats > 1:
        header.append("Best seat less worst, in percentage points")
        for row, result in zip(rows, played.values(), strict=True):
            row.append(in_points(fact(result, "seat_gap")))
    yield Table(header, rows, "The same players with each dreidel")


def dreidel_chapter(game: Spinning) -> Chapter:
    own = {"What does a biased dreidel change?": _bias}
    return luck_chapter(game, own, draws_at_once=game.set_size, built_in=True)
