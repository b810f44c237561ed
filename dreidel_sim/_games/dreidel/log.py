"""A log of Dreidel-to-Go is that of any push-your-luck game. Its spins test the dreidel, and so does a tally."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..._luck.log.check import LuckLog
from ..._luck.log.turns import Written
from ..._luck.turn.explorer import TurnRules
from ..._luck.turn.positions import Position
from ..._output.errors import InputError
from ..._output.interface import flag
from ..._playtest.dice.fairness import Die, DieWords, fairness_part
from ..._playtest.dice.tally import TallyCheck
from ..._playtest.findings import Note, Part
from ..._playtest.misplays import Replayed
from ..._playtest.reading.log import Log
from ..._playtest.reading.tally import Faces, die_names
from .faces import read_faces
from .rules import FACES, GIMEL, HEY, spin

_WORDS = DieWords("dreidel", "dreidels", "spin")
_HEADINGS = "dreidel dreidels dreidl dreydl dreydel draydel sevivon top"


def _dreidel(name: str, spun: Mapping[str, int]) -> Die:
    counts = [spun.get(face, 0) for face in FACES]
    if counts[GIMEL] + counts[HEY]:
        hint, weights = "To play this dreidel in the model", counts
    else:
        hint = "A dreidel that never pays cannot be played. With one added to each count"
        weights = [count + 1 for count in counts]
    return Die(name, FACES, counts, hint=f"{hint}: {flag('rule', 'faces=' + '/'.join(map(str, weights)))}")


def _read_faces(text: str) -> list[str]:
    faces = [FACES[face] for face in read_faces(text)]
    if not faces:
        raise InputError(f"'{text}' is not a face. Write Nun, Gimel, Hey or Shin.")
    return faces


class SpinsCheck(TallyCheck):
    name, title, words = "spins", "Dreidel spins", _WORDS
    faces = Faces("dreidel", _HEADINGS, "face faces side letter spins result outcome spin", _read_faces, False)

    def __init__(self, rules: Mapping[str, Any]) -> None:
        if rules:
            raise InputError(f"A tally of spins has no rules or players: leave out {', '.join(rules)}.")
        self.sides = list(FACES)

    def die(self, name: str, counts: Mapping[str, int], notes: list[Note]) -> Die:
        return _dreidel(name, counts)


class DreidelLog(LuckLog):
    def headings(self) -> dict[str, str]:
        return super().headings() | {"dreidel": _HEADINGS}

    def read_turns(self, log: Log) -> list[Written]:
        dreidels = die_names(log, "dreidel", "dreidel")
        return [turn._replace(die=name) for turn, name in zip(super().read_turns(log), dreidels, strict=True)]

    def dice_parts(self, replays: Sequence[Replayed]) -> list[Part]:
        """Every spin that was written counts, and against equal shares, whatever `faces` the model is given."""
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        for each in replays:
            for entry in each.logged.entries:
                if entry.move.draws and not entry.on_screen:
                    tallies[entry.move.die].update(entry.move.draws)
        dreidels = [_dreidel(name, spun) for name, spun in tallies.items()]
        return [fairness_part(dreidels, _WORDS, "faces")] if dreidels else []

    def resume(self, rules: TurnRules, position: Position, drawn: Sequence[Any]) -> Position:
        """The model banks once nothing more can be won, but no rule forbids a player to spin on."""
        options = {name: value for name, value in rules.function.options.items() if name != "faces"}
        return spin(position, FACES.index(drawn[0]), **options)[0]
