"""Is our die fair? Each face's share, and Pearson's test against the shares that it should have."""

from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, gammaln

from ..._core.game import Array
from ..._core.intervals import wilson
from ..._output.charts import Dots, Mark, Point, Span
from ..._output.page import Tone
from ..._output.words import capital, many
from ..findings import Listing, Part, Shown, first_few

_EXACT_UP_TO = 200  # draws, of a die with no more than four faces
_LEAST_EXPECTED = 5  # of every face, for the chi-square curve to be close
_SIMULATED = 20_000  # tallies, where neither will do
_SIGNIFICANT = 0.05
_NARROW = 0.05  # a die is called fair only if every face's interval is this close to the share that it should have
_MOST_CHARTED = 12  # dice
_MOST_FACES_CHARTED = 24
_COLUMNS = ("metric", "seat", "face", "count", "value", "low", "high")


class DieWords(NamedTuple):
    die: str = "die"
    dice: str = "dice"
    draw: str = "roll"


class Die(NamedTuple):
    """How often each face came up. The name is empty if there is only the one die."""

    name: str
    faces: Sequence[str]
    counts: Sequence[int]
    chances: Sequence[float] | None = None  # if they are not all alike
    hint: str = ""


def chi_square(counts: Array, chances: Array) -> Array:
    """The faces run along the last axis."""
    expected = counts.sum(axis=-1, keepdims=True) * chances
    statistic: Array = ((counts - expected) ** 2 / expected).sum(axis=-1)
    return statistic


def p_value(counts: Array, chances: Array) -> tuple[float, str]:
    """The chance that a fair die gives a tally at least this uneven, and how that was found."""
    draws, observed = int(counts.sum()), float(chi_square(counts, chances))
    as_uneven = observed - 1e-9
    if draws <= _EXACT_UP_TO and len(counts) <= 4:
        tallies = _every_tally(draws, len(counts))
        uneven = tallies[chi_square(tallies, chances) >= as_uneven]
        log_factorials = gammaln(np.arange(draws + 1) + 1)
        log_chances = log_factorials[draws] - log_factorials[uneven].sum(axis=1) + uneven @ np.log(chances)
        return min(1.0, float(np.exp(log_chances).sum())), "exact "
    if draws * chances.min() >= _LEAST_EXPECTED:
        return float(chdtrc(len(counts) - 1, observed)), ""
    tallies = np.random.default_rng(1).multinomial(draws, chances, _SIMULATED)
    return (1 + int((chi_square(tallies, chances) >= as_uneven).sum())) / (1 + _SIMULATED), "simulated "


def _every_tally(draws: int, faces: int) -> Array:
    """[tally, face]. The last face's count is split in two, in every way, until there are enough faces."""
    tallies = np.array([[draws]], np.int16)
    for _ in range(faces - 1):
        ways = tallies[:, -1].astype(np.int64) + 1
        split_off = (np.arange(ways.sum()) - np.repeat(np.cumsum(ways) - ways, ways)).astype(np.int16)
        tallies = np.repeat(tallies, ways, axis=0)
        tallies = np.column_stack([tallies[:, :-1], split_off, tallies[:, -1] - split_off])
    return tallies


class _Test:
    """One die, tested."""

    def __init__(self, die: Die, words: DieWords) -> None:
        self.die, self.words, self.draws = die, words, sum(die.counts)
        self.chances = np.array(die.chances or [1 / len(die.faces)] * len(die.faces))
        self.is_even = bool(np.allclose(self.chances, self.chances[0]))
        self.chi_square = float(chi_square(np.array(die.counts, float), self.chances))
        self.p, self.method = p_value(np.array(die.counts, float), self.chances)
        self.is_biased = self.p < _SIGNIFICANT

    @cached_property
    def shares(self) -> list[Span]:
        return [Span(count / self.draws, *wilson(count / self.draws, self.draws)) for count in self.die.counts]

    @property
    def is_vague(self) -> bool:
        """A face that should seldom come up must be pinned down more closely."""
        _, lows, highs = np.array(self.shares).T
        allowed = np.minimum(_NARROW, self.chances / 2)
        return bool(np.max((highs - self.chances) / allowed) + np.max((self.chances - lows) / allowed) > 2)

    def answer(self) -> str:
        die, draws = self.die, many(self.draws, self.words.draw)
        if self.is_biased:
            excess = np.array(die.counts) / self.chances
            most, least = int(excess.argmax()), int(excess.argmin())
            fair = f"each {_percent(self.chances[most])}"
            if not self.is_even:
                fair = f"them {_percent(self.chances[most])} and {_percent(self.chances[least])}"
            return (
                f"{capital(die.name) or f'The {self.words.die}'} is not fair: {die.faces[most]} came up on "
                f"{_percent(self.shares[most].value)} of {draws} and {die.faces[least]} on "
                f"{_percent(self.shares[least].value)}, where a fair one gives {fair}."
            )
        sentences = [f"No sign of bias in {draws}{f' of {die.name}' if die.name else ''}."]
        if self.is_vague:
            sentences.append("That is too few to call it fair.")
        if self.is_even:
            low, high = min(share.low for share in self.shares), max(share.high for share in self.shares)
            sentences.append(f"A face's true share could be from {_percent(low)} to {_percent(high)}.")
        return " ".join(sentences)

    def hint(self) -> str:
        p = f"{self.method}p = {self.p:.3g}" if self.p else "p < 1e-300"
        freedom = f"{many(len(self.chances) - 1, 'degree')} of freedom"
        test = f"{capital(self.die.name) or 'The test'}: chi-square {self.chi_square:.2f} on {freedom}, {p}."
        return f"{test} {self.die.hint}".strip()

    def rows(self) -> list[dict[str, Any]]:
        blank: dict[str, Any] = dict.fromkeys(_COLUMNS) | {"count": self.draws, self.words.die: self.die.name or None}
        rows = [
            blank | {"metric": "chi_square", "value": self.chi_square},
            blank | {"metric": "p_value", "value": self.p},
        ]
        for face, count, share, fair in zip(self.die.faces, self.die.counts, self.shares, self.chances, strict=True):
            figures = {"face": face, "count": count, **share._asdict(), "expected": float(fair)}
            rows.append(blank | {"metric": f"{face.lower()}_share"} | figures)
        return rows

    def panel(self) -> Dots:
        title = f"Each face's share: {self.die.name}" if self.die.name else "Each face's share"
        points = list(map(Point, self.die.faces, self.shares))
        marks = [Mark("fair", float(self.chances[0]))] if self.is_even else []
        axis = f"share of {self.words.draw}s"
        return Dots(title, "", axis, points, percent=True, from_zero=False, marks=marks, span="95% interval")


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 or not share else f"{share:.1%}"


def fairness_part(dice: Sequence[Die], words: DieWords, listing_name: str) -> Part:
    tests = [_Test(die, words) for die in dice]
    biased = [test for test in tests if test.is_biased]
    tone: Tone
    if biased:
        word, tone = "Not fair" if len(biased) == len(tests) else "Not all fair", "bad"
    elif any(test.is_vague for test in tests):
        word, tone = f"Too few {words.draw}s", "plain"
    else:
        word, tone = "Fair", "good"
    details = [
        f"A face's true share lies within its interval 19 times in 20. One fair {words.die} in twenty looks unfair "
        "by chance."
    ]
    shown: Shown = {
        capital(words.die): itemgetter(words.die),
        "Face": itemgetter("face"),
        capital(f"{words.draw}s"): lambda row: f"{row['count']:,}",
        "Share": lambda row: f"{row['value']:.1%}",
        "95% interval": lambda row: f"{row['low']:.1%} to {row['high']:.1%}",
        "If fair": lambda row: f"{row['expected']:.1%}",
    }
    rows = [row for test in tests for row in test.rows()]
    columns = (*_COLUMNS, words.die, "expected")
    return Part(
        question=f"Is our {words.die} fair?" if len(tests) == 1 else f"Are our {words.dice} fair?",
        topic=capital(words.die if len(tests) == 1 else words.dice),
        word=word,
        tone=tone,
        answer=first_few([test.answer() for test in sorted(tests, key=lambda test: not test.is_biased)], joint=" "),
        details=details,
        hints=[test.hint() for test in tests],
        listings=[Listing(listing_name, columns, rows, shown, shows=lambda row: row["face"] is not None)],
        panels=[test.panel() for test in tests[:_MOST_CHARTED] if len(test.chances) <= _MOST_FACES_CHARTED],
    )
