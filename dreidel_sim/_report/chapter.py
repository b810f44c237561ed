"""A chapter is one game's questions. Each question yields lines of the verdict, words, tables and charts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypeVar, runtime_checkable

from .._core.game import Game, file_stem
from .._core.measurement import Measurement
from .._core.strategies import Strategies, assign
from .._output.errors import InputError
from .._output.page import Block, Card, Line, Remark
from .bounds import Judgement, Scale
from .plots import Plot
from .runs import Runs, Setup
from .words import who_plays


class Attachment(NamedTuple):
    """A file that belongs to no chart. Its name follows the game's, as in `dreidel_stop_card.csv`."""

    ending: str
    content: bytes


class Recommendation(NamedTuple):
    """The one change that ends a verdict, and what it does."""

    word: str
    text: str
    blocks: Sequence[Block] = ()


class Highlight(NamedTuple):
    """A chart that belongs to the verdict."""

    plot: Plot


class Checked(NamedTuple):
    """A main run, and the same figures worked out exactly if they were within reach."""

    simulated: Measurement
    exact: Measurement | None
    players: str  # who played, in a sentence


Parts = Iterator[Block | Line | Judgement | Scale | Recommendation | Plot | Highlight | Attachment | Checked]
Question = Callable[[Runs[Any]], Parts]
Found = TypeVar("Found")


def question(measure: Callable[[Runs[Any]], Found], tell: Callable[[Found], Parts]) -> Question:
    """`measure` plays the games and writes no sentence. `tell` words what was found, and can play none."""
    return lambda runs: tell(measure(runs))


class Chapter(NamedTuple):
    questions: Mapping[str, Question]  # by title, in the order of the page and of the verdict
    setup: Setup = Setup()
    cards: Mapping[str, Question] = {}  # what a handout saves beside its page, by title
    chasers: Callable[[Any], Strategies] | None = None  # given the `Runs`, players who play to take the lead
    watched: Sequence[str] = ()  # the metrics that a handout leads with, after fairness and length
    built_in: bool = False  # its game holds none of a user's code, so another process can answer for it


@runtime_checkable
class HasChapter(Protocol):
    """The one hook through which a game takes part in a report."""

    def chapter(self) -> Chapter: ...


def chapter_of(game: Game) -> Chapter:
    if not isinstance(game, HasChapter):
        raise InputError(f"{game.name} has no report.")
    return game.chapter()


@dataclass
class Answer:
    """What a question yielded, sorted by where it goes and with its charts drawn."""

    blocks: list[Block] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    scales: list[Scale] = field(default_factory=list)
    recommendation: Recommendation | None = None
    highlights: list[Block] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    checked: list[Checked] = field(default_factory=list)
    refusal: str = ""  # why it could not be answered

    def add(self, parts: Parts, stem: str) -> "Answer":
        """`stem` begins the name of each file."""
        for part in parts:
            if isinstance(part, Judgement):
                self.lines.append(part.line())
                self.scales.append(part.scale)
            elif isinstance(part, Scale):  # one of two that share a line
                self.scales.append(part)
            elif isinstance(part, Line):
                self.lines.append(part)
            elif isinstance(part, Recommendation):
                self.recommendation = part
            elif isinstance(part, Checked):
                self.checked.append(part)
            elif isinstance(part, Attachment):
                self.files[stem + part.ending] = part.content
            elif isinstance(part, Plot):
                self.blocks.append(self._picture(part, stem))
            elif isinstance(part, Highlight):
                self.highlights.append(self._picture(part.plot, stem))
            elif isinstance(part, Card):
                name = f"{stem}_{part.file}"
                self.files[name] = part.html()
                self.blocks.append(replace(part, file=name))
            else:
                self.blocks.append(part)
        return self

    def _picture(self, plot: Plot, stem: str) -> Block:
        picture, files = plot.drawn(stem)
        self.files |= files
        return picture


def checked(runs: Runs[Any], game: Game, strategies: Strategies, millions: int = 1) -> Checked:
    """A further main run, for the closing check."""
    chosen = assign(game.name, game.roles(), strategies)
    return Checked(runs.simulate_in_full(game, chosen, millions), runs.solve(game, chosen), who_plays(game, chosen))


def ask(question: Question, runs: Runs[Any]) -> Answer:
    """A question that these rules cannot answer says why, and the rest of the report goes on."""
    answer = Answer()
    runs.omissions.clear()
    try:
        answer.add(question(runs), file_stem(runs.game))
    except InputError as error:
        answer.refusal = str(error)
        answer.blocks.append(Remark(f"This cannot be answered here. {error}"))
    answer.blocks.extend(map(Remark, dict.fromkeys(runs.omissions)))
    return answer
