"""Rule options, declared once: the command line, files, sweeps and error messages all read these."""

import dataclasses
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any

from .._output.errors import InputError, unknown
from .._output.words import as_text, listing, many

Scalar = bool | int | float | str

# The one wording of a rule, which its help, the rules card and every report quote. It is a phrase that can follow
# "Play with", or one for each value, with `...` for any other. `{}` stands for the value, and `{spin}` for "3 spins".
Wording = str | Mapping[Any, str]
_BLANK = re.compile(r"\{(\w*)\}")


class Kind(ABC):
    """The values that an option takes."""

    @abstractmethod
    def read(self, value: object) -> Any:
        """The value in its one stored form, from typed text or Python. Raises ValueError if it is bad."""

    @abstractmethod
    def describe(self) -> str: ...

    def show(self, value: Any) -> Scalar:
        """The value as results record it, and as `read` takes it back."""
        shown: Scalar = value
        return shown

    def check(self, name: str, value: object) -> Any:
        try:
            return self.read(value)
        except ValueError:
            raise InputError(f"{name} must be {self.describe()}, not '{as_text(value)}'.") from None


def _decimal(value: object) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
        raise ValueError
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        raise ValueError from None
    if not number.is_finite() or math.isinf(number):
        raise ValueError
    return number


@dataclass(frozen=True)
class Whole(Kind):
    low: int = -(2**63)
    high: int = 2**63 - 1

    def read(self, value: object) -> int:
        number = _decimal(value)
        if not self.low <= number <= self.high or number != number.to_integral_value():
            raise ValueError
        return int(number)

    def describe(self) -> str:
        if self == Whole():
            return "a whole number"
        return f"a whole number from {self.low:,} to {self.high:,}"


@dataclass(frozen=True)
class Number(Kind):
    low: float = -math.inf
    above: bool = False  # whether `low` itself is ruled out

    def read(self, value: object) -> float:
        number = float(_decimal(value))
        if number < self.low or (self.above and number == self.low):
            raise ValueError
        return number

    def describe(self) -> str:
        if math.isinf(self.low):
            return "a finite number"
        return f"a finite number {'above' if self.above else 'of at least'} {self.low:g}"

    def show(self, value: float) -> Scalar:
        return int(value) if value.is_integer() and abs(value) < 1e15 else value


class Flag(Kind):
    def read(self, value: object) -> bool:
        word = str(value).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise ValueError
        return word in ("true", "yes", "on", "1")

    def describe(self) -> str:
        return "true or false"


class Text(Kind):
    def read(self, value: object) -> str:
        if not isinstance(value, str):
            raise ValueError
        return value

    def describe(self) -> str:
        return "text"


class Choice(Kind):
    def __init__(self, *words: str) -> None:
        self.words = words

    def read(self, value: object) -> str:
        word = str(value).strip().lower()
        if word not in self.words:
            raise ValueError
        return word

    def describe(self) -> str:
        return listing(self.words, "or")

    def check(self, name: str, value: object) -> str:
        try:
            return self.read(value)
        except ValueError:
            raise unknown(f"value of {name}", value, self.words) from None


@dataclass(frozen=True)
class Parts(Kind):
    """Several values in one, typed as `0/1/3`."""

    part: Kind
    count: int | None = None

    def read(self, value: object) -> tuple[Any, ...]:
        if isinstance(value, str):
            value = value.split("/")
        if isinstance(value, Mapping | Set):  # their order is not the seats'
            raise ValueError
        parts = list(value) if isinstance(value, Iterable) else [value]
        if not parts or self.count not in (None, len(parts)):
            raise ValueError
        return tuple(self.part.read(part) for part in parts)

    def describe(self) -> str:
        return f"{self.count or 'one or more'} values joined by /, each {self.part.describe()}"

    def show(self, value: tuple[Any, ...]) -> str:
        return "/".join(as_text(self.part.show(part)) for part in value)


@dataclass(frozen=True)
class OrNone(Kind):
    kind: Kind

    def read(self, value: object) -> Any:
        return None if str(value).strip().lower() == "none" else self.kind.read(value)

    def describe(self) -> str:
        return f"none or {self.kind.describe()}"

    def show(self, value: Any) -> Scalar:
        return "none" if value is None else self.kind.show(value)


@dataclass(frozen=True)
class Option:
    kind: Kind
    default: Any
    note: str = ""  # what the wording leaves unsaid. A designer's option has this alone
    unsettled: bool = False  # ◆: the designers' text leaves it open
    wording: Wording = ""

    @property
    def _phrases(self) -> Mapping[Any, str]:
        return {...: self.wording} if isinstance(self.wording, str) else self.wording

    def in_words(self, name: str, value: Any) -> str:
        """A value of this option, as it follows "Play with"."""
        if not self.wording:
            return f"{name} set to {as_text(self.kind.show(value))}"
        phrase = self._phrases.get(value) or self._phrases[...]
        return _BLANK.sub(lambda blank: many(value, blank[1]) if blank[1] else _numbers(value), phrase)

    @property
    def help(self) -> str:
        """The wording of every value, with N for a number. The note follows the first."""
        if not self.wording:
            return self.note
        parts = []
        for value, phrase in self._phrases.items():
            words = _BLANK.sub(lambda blank: many(2, blank[1]).replace("2", "N") if blank[1] else "N", phrase)
            parts.append(words if value is ... else f"{as_text(self.kind.show(value))}: {words}")
        if self.note:
            parts[0] += f" ({self.note})"
        return "; ".join(parts)

    @property
    def readings(self) -> tuple[str, ...]:
        """Every way to read an unsettled rule."""
        return self.kind.words if self.unsettled and isinstance(self.kind, Choice) else ()


def _numbers(value: Any) -> str:
    return listing(map(_numbers, value)) if isinstance(value, tuple) else f"{value:,.12g}"


def option(default: Any, kind: Kind, wording: Wording, *, note: str = "", unsettled: bool = False) -> Any:
    """Declare a field of a game's dataclass as a rule option."""
    return dataclasses.field(default=default, metadata={"option": Option(kind, default, note, unsettled, wording)})
