"""The report's chapter on Dreidel-to-Go: that of any push-your-luck game, and the question of a biased dreidel."""

from typing import Any

from ..._core.measurement import Measurement
from ..._luck.chapter import luck_chapter
from ..._output.page import Folded, Table
from ..._output.words import capital
from ..._report.chapter import Chapter, Parts, question
from ..._report.facts import fact
from ..._report.runs import Runs
from ..._report.words import in_points, number, percent
from .options import Spinning
from .rules import FACES

_WOODEN = (302, 109, 255, 134)  # 800 spins of a wooden dreidel, counted by Nemiroff and Nemiroff
_FAIR, _REAL, _YOURS = "a fair dreidel", "a real wooden dreidel", "your dreidel"


def _with_each_dreidel(runs: Runs[Spinning]) -> dict[str, Measurement]:
    game = runs.game
    dreidels: dict[str, Any] = {} if game.fair else {_YOURS: game.faces}
    dreidels |= {_FAIR: (1, 1, 1, 1), _REAL: _WOODEN}
    for heavy in FACES:
        dreidels[f"{heavy} twice as likely"] = [2 if face == heavy else 1 for face in FACES]
    results = {}
    for name, faces in dreidels.items():
        with runs.attempt(name):
            results[name] = runs.measure(game.with_rules(faces=faces), among=4)
    return results


def _tell_bias(results: dict[str, Measurement]) -> Parts:
    busts = {name: percent(fact(result, "bust_rate")) for name, result in results.items()}
    spins = {name: number(fact(result, "spins"), 1) for name, result in results.items()}
    game, other = next(iter(results.values())).game, _YOURS if _YOURS in results else _REAL
    if {_FAIR, other} <= results.keys():
        yield (
            f"With {other}, {busts[other]} of turns bust against {busts[_FAIR]} with a fair one, "
            f"and a {game.unit_singular} takes {spins[other]} spins against {spins[_FAIR]}."
        )
    columns = {"Dreidel": list(map(capital, results)), "Turns that bust": [*busts.values()], "Spins": [*spins.values()]}
    if game.seats > 1:
        columns["Gap between the seats, in points"] = [in_points(fact(each, "seat_gap")) for each in results.values()]
    counts = ", ".join(f"{face} {count}" for face, count in zip(FACES, _WOODEN, strict=True))
    source = f"The wooden dreidel is one that Nemiroff and Nemiroff spun 800 times: {counts}."
    yield Folded("Each dreidel", [Table(list(columns), list(zip(*columns.values(), strict=True))), source])


def dreidel_chapter(game: Spinning) -> Chapter:
    own = {"What does a biased dreidel change?": question(_with_each_dreidel, _tell_bias)}
    return luck_chapter(game, own, draws_at_once=game.set_size, built_in=True)
