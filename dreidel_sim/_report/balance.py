"""The balance report: a verdict on each game, then each game's chapter, the bounds, and a closing check."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

from .._core.game import Game, file_stem
from .._core.strategies import Strategy
from .._output.errors import InputError
from .._output.page import Block, Line, Page, Remark, Section, Verdict
from .._output.progress import STEPS, progress
from .._output.tables import csv_bytes
from .._studies.cell import Settings
from .bounds import RULE_OF_THUMB, bounds_table
from .change import CHANGE_TITLE
from .chapter import Answer, Attachment, Checked, Parts, ask, chapter_of
from .check import CHECK_TITLE, check
from .result import HOW_TO_READ, Report
from .runs import Runs
from .second_process import shared
from .small_print import as_typed
from .words import what_is_played, who_plays

BOUNDS_TITLE = "How is the verdict judged?"
_OPENING = ""  # stands for a title: each chapter opens with its game's main run


class Job(NamedTuple):
    game: int  # its place in the report
    title: str


class Questions:
    """Every question of a report, to be answered by its index in this process or in another."""

    def __init__(self, games: Sequence[Game], strategies: Sequence[Sequence[Strategy]], settings: Settings) -> None:
        self._arguments = games, strategies, settings
        self.chapters = [chapter_of(game) for game in games]
        has_own_strategy = any(each.function for given in strategies for each in given)
        has_users_code = has_own_strategy or not all(chapter.built_in for chapter in self.chapters)
        self.is_shared = settings.threads > 1 and not has_users_code  # which stays in the user's process
        if self.is_shared:  # with more threads than cores, each process would slow the other
            settings = settings._replace(threads=math.ceil(settings.threads / 2))
        self.runs = [
            Runs(game, given, settings, chapter.setup)
            for game, given, chapter in zip(games, strategies, self.chapters, strict=True)
        ]
        # The search for a change takes longest, so it begins while a second process answers the rest.
        self.jobs = [
            Job(index, title)
            for index, chapter in enumerate(self.chapters)
            for title in (_OPENING, *sorted(chapter.questions, key=lambda title: title != CHANGE_TITLE))
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        """The other process asks the games for their chapters itself."""
        return Questions, self._arguments

    def __call__(self, index: int) -> Answer:
        game, title = self.jobs[index]
        runs = self.runs[game]
        if title == _OPENING:  # rules or strategies that cannot be played at all stop the report here
            return Answer().add(_opening(runs), file_stem(runs.game))
        return ask(self.chapters[game].questions[title], runs)


def _opening(runs: Runs[Any]) -> Parts:
    yield runs.game.about
    yield from map(Remark, runs.simulated.notes)
    yield Attachment(".csv", csv_bytes(runs.simulated.tidy_rows()))
    yield Checked(runs.simulated, runs.exact, who_plays(runs.game, runs.strategies))


def _answer_all(questions: Questions) -> list[Answer]:
    count = len(questions.jobs)
    source = shared(questions, count) if questions.is_shared else (questions(index) for index in range(count))
    answers = []
    with progress("Report", count, STEPS, logged=True) as advance, closing(source):
        for answer in source:
            answers.append(answer)
            advance(1)
    return answers


def balance_report(
    games: Sequence[Game], strategies: Sequence[Sequence[Strategy]], settings: Settings, small_print: Sequence[Block]
) -> Report:
    """`strategies` holds the players of each game, or none for its chapter's own."""
    questions = Questions(games, strategies, settings)
    for runs in questions.runs:
        for strategy in runs.given:
            if strategy.name in runs.setup.refused:
                raise InputError(runs.setup.refused[strategy.name])
    answers = _answer_all(questions)
    ending = Answer().add(check([each for answer in answers for each in answer.checked]), "check")

    verdicts = [Verdict("", "", ending.lines)] if ending.lines else []
    by_job = dict(zip(questions.jobs, answers, strict=True))
    sections, bounds, typed = [], [], []
    for index, (runs, title) in enumerate(zip(questions.runs, _titles(games), strict=True)):
        chapter = {each: by_job[Job(index, each)] for each in questions.chapters[index].questions}
        verdicts.append(_verdict(title, runs, chapter))
        opening = by_job[Job(index, _OPENING)]
        detail = [Section(question, answer.blocks) for question, answer in chapter.items()]
        sections.append(Section(title, [*opening.blocks, *detail]))
        bounds += [scale for answer in chapter.values() for scale in answer.scales]
        typed.append(as_typed(runs.game, runs.strategies))
    if bounds:
        sections.append(Section(BOUNDS_TITLE, bounds_table(bounds)))
    sections.append(Section(CHECK_TITLE, [HOW_TO_READ, *ending.blocks]))

    files = {name: content for answer in (*answers, ending) for name, content in answer.files.items()}
    title = f"Balance report: {games[0].title}" if len(games) == 1 else "Balance report"
    if len(games) == 1:
        verdicts[-1] = replace(verdicts[-1], title="Verdict")
    return Report(
        Page(title, RULE_OF_THUMB if bounds else "", verdicts, sections, [*small_print, *typed]), files, settings.seed
    )


def _titles(games: Sequence[Game]) -> list[str]:
    """Two variants may share a title, and each needs its own on the page."""
    titles = [game.title for game in games]
    return [game.title if titles.count(game.title) == 1 else f"{game.title} ({game.name})" for game in games]


def _verdict(title: str, runs: Runs[Any], chapter: dict[str, Answer]) -> Verdict:
    lines = [replace(line, section=(title, question)) for question, answer in chapter.items() for line in answer.lines]
    blocks: Sequence[Block] = ()
    for question, answer in chapter.items():
        if answer.recommendation:
            word, text, blocks = answer.recommendation
            lines.append(Line("Change", word, text, section=(title, question)))
    for question, answer in chapter.items():
        if answer.refusal:
            lines.append(Line("Unknown", "", f"{question} {answer.refusal.splitlines()[0]}", section=(title, question)))
    highlights = [each for answer in chapter.values() for each in answer.highlights]
    return Verdict(title, what_is_played(runs.game, runs.strategies), lines, [*blocks, *highlights])
