"""From a figure to a verdict's plain word, by bounds that the page states."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._core.tension import DEAD_ENDINGS_BOUND, HOPELESS_BOUND
from .._output.page import Block, Folded, Line, Table, Tone
from .._output.words import capital
from .facts import Fact

FAIR_GAP = 0.03
SHORT_MINUTES, LONG_MINUTES = 5, 20
RULE_OF_THUMB = "Each word of a verdict is our rule of thumb, and only a playtest can tell what is fun."


class Grade(NamedTuple):
    word: str
    tone: Tone
    up_to: float = math.inf


class Scale(NamedTuple):
    """How one line of a verdict is judged. Its grades rise, and the last has no bound."""

    topic: str
    measure: str  # the figure that is judged, in words
    unit: str  # "%" and " percentage points" show a share times 100
    grades: tuple[Grade, ...]

    def grade(self, value: float) -> Grade:
        return next((grade for grade in self.grades if round(value, 9) <= grade.up_to), self.grades[-1])

    def can_call(self, figure: Fact) -> bool:
        """Whether the figure's whole interval earns one word."""
        return self.grade(figure.low) == self.grade(figure.high)

    def bounds(self) -> str:
        """As "Yes up to 3 points; Unfair above that"."""
        factor = 100 if self.unit in ("%", " percentage points") else 1
        bounded = [f"“{grade.word}” up to {grade.up_to * factor:g}{self.unit}" for grade in self.grades[:-1]]
        return "; ".join([*bounded, f"“{self.grades[-1].word}” above that"])


class Judgement(NamedTuple):
    """A line of the verdict, whose word comes from `figure`."""

    scale: Scale
    figure: Fact
    text: str

    def line(self, section: Sequence[str] = ()) -> Line:
        mildest, harshest = self.harshness()
        first, *others = grades = self.scale.grades[mildest : harshest + 1]
        if not others:
            return Line(self.scale.topic, first.word, self.text, first.tone, section)
        if any(grade.tone not in ("warn", "bad") for grade in grades):
            return Line(self.scale.topic, "Too close to call", self.text, section=section)
        return Line(self.scale.topic, f"{first.word}, or worse", self.text, first.tone, section)

    def harshness(self) -> list[int]:
        """For choosing between two judgements on one line, whose words run from good to bad."""
        return [self.scale.grades.index(self.scale.grade(end)) for end in (self.figure.low, self.figure.high)]


def bounds_table(scales: Iterable[Scale]) -> list[Block]:
    rows = [(scale.topic, capital(scale.measure), scale.bounds()) for scale in dict.fromkeys(scales)]
    note = (
        "The bounds are our rule of thumb. "
        "A figure whose interval crosses one is “Too close to call”, or has “or worse” after its word."
    )
    return [note, Folded("The bounds", [Table(("Line", "Figure", "Word"), rows)])]


FAIR = Scale(
    "Fair",
    "the best seat's share of wins less the worst seat's",
    " percentage points",
    (Grade("Yes", "good", FAIR_GAP), Grade("Slightly unfair", "warn", 0.10), Grade("Unfair", "bad")),
)
LENGTH = Scale(
    "Length",
    "the time that it takes on average",
    " minutes",
    (Grade("Short", "plain", SHORT_MINUTES), Grade("Medium", "good", LONG_MINUTES), Grade("Long", "warn")),
)
TENSION = Scale(
    "Tension",
    "the share of games that are settled before their last turn",
    "%",
    (Grade("Tense", "good", DEAD_ENDINGS_BOUND), Grade("Fades", "warn", 0.55), Grade("Dull", "bad")),
)
HOPELESS = Scale(
    "Left out",
    "the share of turns that fall to a player with under a tenth of an even chance",
    "%",
    (Grade("Rarely", "good", HOPELESS_BOUND), Grade("Sometimes", "warn", 0.20), Grade("Often", "bad")),
)
