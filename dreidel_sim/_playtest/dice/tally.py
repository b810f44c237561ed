"""The check of a tally: of any die, or of a game's own, whose faces are known."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..._core.options import Whole
from ..._output.errors import InputError, unknown
from ..._output.interface import either
from ..findings import Findings, Note, Request, first_few
from ..reading.cells import label, refuse_if_converted, whole
from ..reading.header import LogFile
from ..reading.tally import Faces, read_tally
from .fairness import Die, DieWords, fairness_part

_MOST_SIDES = 1000


def _read_faces(text: str) -> list[str]:
    """Numbers, split by spaces or commas, or else one face by its name."""
    refuse_if_converted(text)
    if re.fullmatch(r"[\d ,;]+", label(text)):
        return [number.lstrip("0") or number for number in re.findall(r"\d+", label(text))]
    if re.fullmatch(r"#.+|nan|n/a|\d[\d.,]*e\+\d+", text.casefold()):  # a spreadsheet's doing
        return [str(whole(text, 0, _MOST_SIDES, "Write the face as it is on the die."))]
    return [text.casefold()]


class TallyCheck:
    """Of any die. `sides` is as `dice.pool` takes it: a number, or faces joined by /, which may repeat."""

    name, title = "dice", "Dice rolls"
    words = DieWords()
    faces = Faces(
        "die", "die dice colour color", "face faces side value pips result outcome rolled roll", _read_faces, True
    )

    def __init__(self, rules: Mapping[str, Any]) -> None:
        for name in rules.keys() - {"sides"}:
            raise unknown("option of a tally of dice", name, ["sides"])
        self.sides = _read_sides(rules["sides"]) if rules else []

    def template(self) -> list[list[str]]:
        return [["face", "count"], *([face, ""] for face in dict.fromkeys(self.sides or "123456"))]

    def die(self, name: str, counts: Mapping[str, int], notes: list[Note]) -> Die:
        sides = Counter(self.sides or _likely_sides(list(counts)))
        for face in counts.keys() - sides.keys():
            raise InputError(f"The tally has the face '{face}', but the sides given are {first_few(list(sides))}.")
        if not 1 < len(sides) <= _MOST_SIDES:
            raise InputError(f"A die must have 2 to {_MOST_SIDES:,} faces, and this tally has {len(sides):,}.")
        if not self.sides:
            _refuse_sums(counts, len(sides))
            *others, last = sides
            faces = ", ".join(sides) if len(sides) <= 6 else f"{others[0]}, {others[1]} … {last}"
            hint = either(
                "For another die, give --rule sides=20, or sides=hit/hit/miss.", "For another die, give sides=20."
            )
            notes.append(Note(f"{name or 'The die'} was taken to have {len(sides)} equal faces: {faces}.", hint))
        return Die(
            name,
            list(sides),
            [counts.get(face, 0) for face in sides],
            [each / sides.total() for each in sides.values()],
        )

    def check(self, files: Sequence[LogFile], request: Request) -> Findings:
        draws = f"{self.words.draw}s"
        if request.strategies:
            raise InputError(f"A tally of {draws} has no strategies: leave them out.")
        notes: list[Note] = []
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        tallied, seen = set(), set()
        for file in files:
            counts = tuple(read_tally(file, self.faces))
            if counts in seen:
                notes.append(Note(f"Left out for being sent twice: {file.name}."))
                continue
            seen.add(counts)
            for name, face, times, is_tallied in counts:
                tallies[name][face] += times
                if is_tallied:
                    tallied.add(name)
        unused = [name for name, tally in tallies.items() if not tally.total()]
        if len(unused) == len(tallies):
            raise InputError(f"{files[0].name} counts no {draws} at all. Fill in how often each face came up.")
        if unused:
            notes.append(Note(f"Left out for having no {draws}: {first_few(unused)}."))
        dice = [self.die(name, tally, notes) for name, tally in tallies.items() if tally.total()]
        for die in dice:
            absent = [face for face in die.faces if face not in tallies[die.name]]
            if absent and die.name in tallied:
                whose = f"The tally of {die.name}" if die.name else "The tally"
                notes.append(Note(f"{whose} has no count for {first_few(absent)}, which was taken as 0."))
        totals = {draws: sum(tally.total() for tally in tallies.values())}
        parts = [fairness_part(dice, self.words, "metrics")]
        return Findings(name=self.name, title=self.title, totals=totals, parts=parts, notes=notes)


def _read_sides(sides: Any) -> list[str]:
    faces = sides.split("/") if isinstance(sides, str) else sides
    if isinstance(faces, Sequence) and len(faces) > 1:
        return [face for each in faces for face in _read_faces(str(each).strip())]
    return [str(face + 1) for face in range(Whole(2, _MOST_SIDES).check("sides", sides))]


def _refuse_sums(counts: Mapping[str, int], sides: int) -> None:
    """Sums of several dice, as 2 to 12, would pass for one very unfair die that never shows a 1."""
    if len(counts) == sides or sum(counts.values()) < 5 * sides:
        return
    lowest = min(map(int, counts))
    if 1 < lowest <= sides / 4 and sides % lowest == 0:
        raise InputError(
            f"The tally runs from {lowest} to {sides}, as the sums of {lowest} dice do, and sums are not equally "
            f"likely. Tally each die by itself. If this is one die, give {either('--rule ', '')}sides={sides}."
        )


def _likely_sides(seen: Sequence[str]) -> Sequence[str]:
    """A numbered die has every face up to the highest seen, unless it counts in steps, as tens do."""
    if not all(face.isdecimal() and len(face) < 10 for face in seen):
        return seen
    numbers = sorted(map(int, seen))
    if math.gcd(*numbers) > 1 or numbers[-1] > _MOST_SIDES or "00" in seen:
        return sorted(seen, key=int)
    return [str(face) for face in range(min(numbers[0], 1), numbers[-1] + 1)]
