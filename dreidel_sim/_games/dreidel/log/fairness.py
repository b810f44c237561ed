"""Is our dreidel fair? Each face's share, and Pearson's test against equal shares."""

import math
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from ...._core.intervals import wilson
from ...._output.charts import Dots, Mark, Point, Span
from ...._output.page import Tone
from ...._output.tables import Row
from ...._output.words import many
from ...._playtest.findings import Listing, Part, Shown, first_few
from ..rules import FACES, GIMEL, HEY

_EXACT_UP_TO = 200  # spins; beyond, each face is expected over 50 times and the chi-square curve is close
_SIGNIFICANT = 0.05
_NARROW = 0.1  # a dreidel is called fair only if all its faces' intervals lie within a span this wide
_MOST_CHARTED = 12
_COLUMNS = ("metric", "seat", "face", "count", "value", "low", "high", "dreidel")

Tallies = Mapping[str, Sequence[int]]  # for each dreidel its counts of Nun, Gimel, Hey and Shin; "" if it has no name


def chi_square(counts: Sequence[int]) -> float:
    return 4 * sum(count**2 for count in counts) / sum(counts) - sum(counts)


def p_value(counts: Sequence[int]) -> float:
    """The chance that a fair dreidel gives a tally at least this uneven."""
    spins = sum(counts)
    if spins > _EXACT_UP_TO:
        x = chi_square(counts)
        return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2)  # 3 degrees of freedom
    squares = sum(count**2 for count in counts)  # orders tallies as chi-square does, in whole numbers
    log_factorial = np.array([math.lgamma(k + 1) for k in range(spins + 1)])
    chance = 0.0
    for nuns in range(spins + 1):
        gimels, heys = np.indices((spins - nuns + 1, spins - nuns + 1))
        shins = spins - nuns - gimels - heys
        uneven = (shins >= 0) & (nuns**2 + gimels**2 + heys**2 + shins**2 >= squares)
        log_ways = log_factorial[spins] - log_factorial[nuns]
        for others in (gimels, heys, shins):
            log_ways = log_ways - log_factorial[others[uneven]]
        chance += float(np.exp(log_ways - spins * math.log(4)).sum())
    return min(1.0, chance)


class _Test:
    """One dreidel, tested."""

    def __init__(self, name: str, counts: Sequence[int]) -> None:
        self.name, self.counts, self.spins = name, counts, sum(counts)
        self.p = p_value(counts)
        self.bars = {
            face: Span(count / self.spins, *wilson(count / self.spins, self.spins))
            for face, count in zip(FACES, counts, strict=True)
        }
        self.low = min(bar.low for bar in self.bars.values())
        self.high = max(bar.high for bar in self.bars.values())
        self.is_biased = self.p < _SIGNIFICANT
        self.is_vague = self.high - self.low > _NARROW

    def answer(self) -> str:
        spins = many(self.spins, "spin")
        if self.is_biased:
            most = max(self.bars, key=lambda face: self.bars[face].value)
            least = min(self.bars, key=lambda face: self.bars[face].value)
            return (
                f"{self.name or 'The dreidel'} is not fair: {most} came up on {self.bars[most].value:.0%} of {spins} "
                f"and {least} on {self.bars[least].value:.0%}."
            )
        whose = f" of {self.name}" if self.name else ""
        opening = "That is too few to call it fair: a" if self.is_vague else "A"
        return (
            f"No sign of bias in {spins}{whose}. "
            f"{opening} face's true share could be from {self.low:.0%} to {self.high:.0%}."
        )

    def hint(self) -> str:
        p = f"p = {self.p:.2g}" if self.p else "p < 1e-300"
        if self.spins <= _EXACT_UP_TO:
            p = f"exact {p}"
        test = f"{self.name or 'The test'}: chi-square {chi_square(self.counts):.2f} on 3 degrees of freedom, {p}."
        if self.counts[GIMEL] + self.counts[HEY]:
            return f"{test} To play this dreidel in the model: --rule faces={'/'.join(map(str, self.counts))}"
        weights = "/".join(str(count + 1) for count in self.counts)
        return (
            f"{test} A dreidel that never pays cannot be played. With one added to each count: --rule faces={weights}"
        )

    def rows(self) -> list[dict[str, Any]]:
        blank: dict[str, Any] = dict.fromkeys(_COLUMNS) | {"dreidel": self.name or None, "count": self.spins}
        rows = [
            blank | {"metric": "chi_square", "value": chi_square(self.counts)},
            blank | {"metric": "p_value", "value": self.p},
        ]
        for count, (face, (share, low, high)) in zip(self.counts, self.bars.items(), strict=True):
            figures = {"count": count, "value": share, "low": low, "high": high}
            rows.append(blank | {"metric": f"{face.lower()}_share", "face": face} | figures)
        return rows

    def panel(self) -> Dots:
        title = f"Each face's share: {self.name}" if self.name else "Each face's share"
        points, fair = [Point(*each) for each in self.bars.items()], Mark("fair", 1 / len(FACES))
        return Dots(
            title, "", "share of spins", points, percent=True, from_zero=False, marks=[fair], span="95% interval"
        )


def fairness_part(tallies: Tallies, listing_name: str) -> Part:
    tests = [_Test(name, counts) for name, counts in tallies.items()]
    biased = [test for test in tests if test.is_biased]
    tone: Tone
    if biased:
        word, tone = "Not fair" if len(biased) == len(tests) else "Not all fair", "bad"
    elif any(test.is_vague for test in tests):
        word, tone = "Too few spins", "plain"
    else:
        word, tone = "Fair", "good"
    details = ["A face's true share lies within its interval 19 times in 20. A fair dreidel gives each face 25%."]
    if len(tests) > 1:
        details.append("Each dreidel is tested by itself. One fair dreidel in twenty looks unfair by chance.")
    rows = [row for test in tests for row in test.rows()]
    shown: Shown = {
        "Dreidel": itemgetter("dreidel"),
        "Face": itemgetter("face"),
        "Spins": lambda row: f"{row['count']:,}",
        "Share": lambda row: f"{row['value']:.1%}",
        "95% interval": lambda row: f"{row['low']:.1%} to {row['high']:.1%}",
    }
    return Part(
        question="Is our dreidel fair?" if len(tests) == 1 else "Are our dreidels fair?",
        topic="Dreidel" if len(tests) == 1 else "Dreidels",
        word=word,
        tone=tone,
        answer=first_few([test.answer() for test in sorted(tests, key=lambda test: not test.is_biased)], joint=" "),
        details=details,
        hints=[test.hint() for test in tests],
        listings=[Listing(listing_name, _COLUMNS, rows, shown, shows=_is_a_face)],
        panels=[test.panel() for test in tests[:_MOST_CHARTED]],
    )


def _is_a_face(row: Row) -> bool:
    return row["face"] is not None
