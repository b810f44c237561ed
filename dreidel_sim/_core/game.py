"""The protocol through which everything outside a game's own folder knows it."""

from __future__ import annotations

import copy
import dataclasses
import hashlib
import inspect
import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar, cast

from numpy.random import Generator, SeedSequence
from numpy.typing import NDArray

from .._output.errors import unknown
from .._output.interface import literal, on_command_line, python_call
from .._output.words import as_text, rule_text, shell_command
from .metrics import Key, Metric, pace_of
from .options import Option, Scalar
from .statistics import Evidence
from .strategies import Role, Strategies, Strategy, assign
from .variant import Variant

Array = NDArray[Any]
# What a block of trials hands back. Each match declares its own: a NamedTuple whose fields are arrays, Counters,
# or anything else that has `+`.
Tally = Any
# One kind of change to the rules: for each option, the values to try, or a function that fits it to the changed game.
Fix = Mapping[str, Sequence[Any] | Callable[[Any], Any]]
Declared = TypeVar("Declared", bound="DeclaredGame")


class Game(ABC):
    """One set of rules, frozen and checked when made."""

    name: str  # as typed on the command line
    title: str
    about: str
    unit = "games"  # what the trials are
    unit_singular = "game"
    score: str | None = None  # the metric that a strategy is out to raise
    draws: str | None = None  # the metric that takes time at the table, as "spins"
    assumptions: tuple[str, ...] = ()  # ◆ readings that are not options
    variant: Variant | None = None  # the file that it was loaded from
    original: Game | None = None  # the game of which it is a variant

    @abstractmethod
    def options(self) -> Mapping[str, Option]: ...

    @abstractmethod
    def _value(self, option: str) -> Any: ...

    @abstractmethod
    def _replace(self, changes: Mapping[str, Any]) -> Self: ...

    @abstractmethod
    def metrics(self) -> Sequence[Metric]: ...

    @abstractmethod
    def _bind(self, strategies: Sequence[Strategy]) -> Match: ...

    def roles(self) -> Sequence[Role]:
        """The seats that take a strategy."""
        return ()

    def check_strategies(self, strategies: Sequence[Strategy]) -> None:  # noqa: B027
        """Refuse those that these rules rule out, if that can be told without preparing them."""

    def check_solvable(self) -> None:  # noqa: B027
        """Raise Unsolvable if the rules alone rule out an exact answer, before any strategy is prepared."""

    @property
    def seats(self) -> int:
        """How many figures a by-seat metric has."""
        return 1

    @property
    def rules(self) -> dict[str, Scalar]:
        """Every option's value, as results record it."""
        return {name: option.kind.show(self._value(name)) for name, option in self.options().items()}

    def with_rules(self, /, **changes: Any) -> Self:
        """The same game with some rules changed.

        Args:
            **changes: rule options, by name. In a variant, they win over its file at every table.

        Example:
            >>> ds.Dreidel().with_rules(players=3, head_start="0/2/4").head_start
            (0, 2, 4)
        """
        check_option_names(self.name, changes, self.options())
        if self.variant is None or self.original is None:
            return self._replace(changes)
        overrides = {**self.variant.overrides, **checked_rules(self, changes)}
        return cast(Self, self.original.as_variant(dataclasses.replace(self.variant, overrides=overrides)))

    def as_variant(self, variant: Variant) -> Self:
        """This game under a variant's rules and names. It stays of its own class."""
        game = copy.copy(self.with_rules(**variant.changes(self.rules)))
        vars(game).update(name=variant.file, title=variant.title, variant=variant, original=self)
        return game

    def named(self, reference: str) -> Self:
        """The game as loaded from `FILE.py:NAME`. A designer's own takes that name, so that printed commands work."""
        return self

    def afresh(self) -> Self:
        """The game for a new call of the toolkit. It has forgotten whatever a designer may have edited since."""
        return self

    def bind(self, strategies: Strategies = None, requested: Iterable[str] = ()) -> Match:
        """Check the strategies and turn them into tables. `requested` names the on-request metrics to measure too."""
        chosen = assign(self.name, self.roles(), strategies)
        self.check_strategies(chosen)
        match = self._bind(chosen)
        match.requested = frozenset(requested)
        return match

    def rule_wording(self, option: str) -> str:
        """One rule in the table's words, as "four rounds"."""
        return self.options()[option].in_words(option, self._value(option))

    def card(self) -> list[str]:
        """The rules as played, in sentences that a table could play from."""
        return [self.about, *self._option_sentences(self.options())]

    def _option_sentences(self, names: Iterable[str]) -> list[str]:
        """For a designer's options. The docstring tells the rules as written, so only a changed one gets a line."""
        sentences = []
        for name in names:
            if name in self.changed_rules():
                note = self.options()[name].note.rstrip(".")
                meaning = f" ({note})" if note else ""
                sentences.append(f"Play with {self.rule_wording(name)}{meaning}.")
        return sentences

    def fixes(self) -> Sequence[Fix]:
        """Where to look for better rules."""
        return ()

    def changed_rules(self) -> dict[str, Scalar]:
        """The rules that differ from their defaults."""
        options = self.options()
        return {name: value for name, value in self.rules.items() if self._value(name) != options[name].default}

    def command(self, verb: str, strategies: Iterable[str] = (), metrics: Sequence[Metric] = ()) -> str:
        """The command line, or in Python the call, that applies `verb` to these rules."""
        rules = self.changed_rules() if self.variant is None else self.variant.overrides
        names, pace = [metric.name for metric in metrics], pace_of(metrics)
        if not on_command_line():
            return python_call(verb, self._in_python(rules), strategies=list(strategies), metrics=names, pace=pace)
        words = ["dreidel-sim", verb, self.name]
        for name, value in rules.items():
            words += ["--rule", f"{name}={as_text(value)}"]
        for strategy in strategies:
            words += ["--strategy", strategy]
        for name in names:
            words += ["--metric", name]
        if pace is not None:
            words += ["--pace", f"{pace:g}"]
        return shell_command(words)

    def _in_python(self, rules: Mapping[str, Scalar]) -> str:
        """An expression for this game, whose changed rules are `rules`."""
        keywords = ", ".join(f"{name}={literal(value)}" for name, value in rules.items())
        if self.variant is not None or ":" in self.name:
            loaded = literal(self.name)
            return f"ds.load({loaded}).with_rules({keywords})" if rules else loaded
        maker = f"ds.{type(self).__name__}" if isinstance(self, DeclaredGame) else self.name
        return f"{maker}({keywords})"


# Turns the name of a game in a file into that game, given the file's folder.
GameFinder = Callable[[str, Path], Game]


def describe_rules(game: Game, names: Iterable[str] = ()) -> str:
    """The rules named, or else all, with ◆ on the readings that the designers left open."""
    options, values = game.options(), game.rules
    rules = []
    for name in names or values:
        mark = "◆" if options[name].unsettled else ""
        rules.append(f"{name}={as_text(values[name])}{mark}")
    return " ".join(rules) or "none"


def changes(game: Game, base: Game) -> str:
    """The rules in which a game differs from its base, as one would type them."""
    return rule_text({name: value for name, value in game.rules.items() if value != base.rules[name]})


def file_stem(game: Game) -> str:
    name = game.name.rpartition(":")[2] if game.variant is None else Path(game.variant.file).stem
    return re.sub(r"[^\w-]", "_", name)


def checked_rules(game: Game, rules: Mapping[str, Any]) -> dict[str, Scalar]:
    """Each rule checked by itself, and as results record it."""
    options = game.options()
    check_option_names(game.name, rules, options)
    return {name: options[name].kind.show(options[name].kind.check(name, value)) for name, value in rules.items()}


def check_option_names(game: str, names: Iterable[str], options: Mapping[str, Option]) -> None:
    for name in names:
        if name not in options:
            raise unknown(f"option of {game}", name, options)


@dataclass(frozen=True, kw_only=True)
class DeclaredGame(Game):
    """A game whose dataclass fields declare its options."""

    def __new__(cls, *_: Any, **rules: Any) -> Self:
        check_option_names(cls.name, rules, cls.options())
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            object.__setattr__(self, name, option.kind.check(name, getattr(self, name)))
        self._check()

    def _check(self) -> None:
        """Refuse options that are each legal but do not go together."""

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in dataclasses.fields(cls)}

    def _value(self, option: str) -> Any:
        return getattr(self, option)

    def _replace(self, changes: Mapping[str, Any]) -> Self:
        return dataclasses.replace(self, **changes)


def with_options_in_help(kind: type[Declared]) -> type[Declared]:
    """For a public game's class: add each option to its docstring, in the words that `rules` uses."""
    lines = []
    for name, option in kind.options().items():
        default = option.kind.show(option.kind.read(option.default))
        line = f"{name}: {option.help} [{option.kind.describe()}; default {literal(default)}]"
        lines.append(textwrap.fill(line, 100, initial_indent=" " * 4, subsequent_indent=" " * 8))
    about, heading, example = inspect.cleandoc(kind.__doc__ or "").partition("Example:")
    kind.__doc__ = "\n".join([f"{about}Args:", *lines, "", heading + example])
    return kind


@dataclass
class Solution:
    """Exact values. A distribution is an array of probabilities indexed by outcome, and may lack its tail."""

    values: dict[Key, float]
    distributions: dict[str, Array] = field(default_factory=dict)
    lowest: dict[str, int] = field(default_factory=dict)  # the first outcome of a distribution that begins below 0
    notes: list[str] = field(default_factory=list)


class Match(ABC):
    """A game with its strategies checked and tabulated: ready to simulate, solve or play."""

    block_size: int  # trials in a full block; part of what a seed means
    default_trials = 1_000_000
    compiled = True  # whether `run_block` releases the GIL
    caution: str | None = None  # said before a run starts
    requested: frozenset[str] = frozenset()  # the on-request metrics to measure

    def __init__(self, game: Game, strategies: Sequence[Strategy]) -> None:
        self.game = game
        self.strategies = tuple(strategy.label for strategy in strategies)
        self.notes: list[str] = []  # shown with every result
        self.details: dict[str, Scalar] = {}  # the figures in those notes, for programs

    @property
    @abstractmethod
    def fingerprint(self) -> str | None:
        """A digest of all that decides the results. None means that they must never be reused."""

    @abstractmethod
    def run_block(self, seed: SeedSequence, n: int, halt: Array) -> Tally:
        """Play `n` trials. Once `halt[0]` is set the tally is unwanted, and a long block may give up."""

    @abstractmethod
    def evidence(self, tally: Tally, n: int) -> dict[Key, Evidence]:
        """What the tally of `n` trials says about each metric."""

    @abstractmethod
    def exact_cost(self) -> int:
        """Steps of arithmetic that `solve` needs, estimated from sizes. Raises Unsolvable past its limits."""

    @abstractmethod
    def solve(self, distributions: bool) -> Solution: ...

    @abstractmethod
    def play(self, rng: Generator, draws: str | None = None) -> Iterator[Event]:
        """One game by the readable rules. With `draws`, it stops where they do."""

    def _digest(self, *tables: Array | bytes | str) -> str:
        digest = hashlib.sha256(repr((self.game.name, self.game.rules, sorted(self.requested))).encode())
        for table in tables:
            data = table.encode() if isinstance(table, str) else table
            digest.update(hashlib.sha256(data if isinstance(data, bytes) else data.tobytes()).digest())
        return digest.hexdigest()


class Event(Protocol):
    """One spin, roll or guess: a named tuple whose fields are the columns of a trace."""

    @property
    def over(self) -> bool: ...
    def tell(self) -> str: ...
    def _asdict(self) -> dict[str, Any]: ...
