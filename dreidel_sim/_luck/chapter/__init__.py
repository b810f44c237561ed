"""The report's chapter on a push-your-luck game, or on one of its turns alone, in that game's own words."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NoReturn

from ..._output.errors import InputError
from ..._report.change import CHANGE_TITLE, change
from ..._report.chapter import Chapter, Question
from ..._report.readings import READINGS_TITLE, readings
from ..._report.runs import Setup
from ..._report.seats import FAIR_TITLE, LENGTH_TITLE, fairness, length
from ..._report.tension import TENSION_TITLE, tension
from ..base import LuckRules, TableGameRules
from .amounts import usual_players
from .feel import busts, feel
from .other_players import chasers, other_players, unjudged
from .skill import skill
from .stop import TURN_MILLIONS, card, stop

_STOP_TITLE = "When should I stop?"
_CARD_TITLE = "The stop card"
_NANOSECONDS = 5  # for a spin or roll
_NANOSECONDS_IN_PYTHON = 600  # it takes several times this, but a report on fewer games would say too little
_REFUSED = {
    "best-win": "The report tries dozens of variants, and best-win fits few of them. Leave it out: "
    "the section on skill measures a player for the win anyway."
}


def _draw_cost(game: LuckRules) -> float:
    has_house_rule = isinstance(game, TableGameRules) and game.after_turn
    return _NANOSECONDS_IN_PYTHON if has_house_rule else _NANOSECONDS


def _too_large(_runs: object) -> NoReturn:
    raise InputError("The turn is too large to explore, and without that there is no time to play enough games.")


def luck_chapter(
    game: LuckRules, own_questions: Mapping[str, Question] = {}, *, draws_at_once: int = 1, built_in: bool = False
) -> Chapter:
    """`own_questions` are those that only this game can ask. Its draws come in sets of `draws_at_once`."""
    questions: dict[str, Question]
    setup = Setup(draw_cost=_draw_cost, players=usual_players, refused=_REFUSED)
    if isinstance(game, TableGameRules):
        setup = replace(setup, resets={"head_start": None}, unjudged=unjudged)
        questions = {
            FAIR_TITLE: fairness,
            CHANGE_TITLE: change(other_players),
            LENGTH_TITLE: length(["turns"], draws_at_once),
            TENSION_TITLE: tension,
            "How does it feel?": feel,
            "Does skill matter?": skill,
            _STOP_TITLE: stop(game, draws_at_once),
        }
        if not game.can_be_explored:
            questions |= dict.fromkeys((CHANGE_TITLE, TENSION_TITLE), _too_large)
    else:
        setup = replace(setup, millions=TURN_MILLIONS)
        questions = {
            _STOP_TITLE: stop(game, draws_at_once),
            "How often does it bust?": busts,
            LENGTH_TITLE: length(draws_at_once=draws_at_once),
        }
    questions.update(own_questions)
    if game.assumptions:  # only a built-in game has a text that left rules open
        questions[READINGS_TITLE] = readings
    watched = ("bust_rate", "shutout_rate", "banked")
    chasing = chasers if isinstance(game, TableGameRules) else None
    return Chapter(questions, setup, cards={_CARD_TITLE: card}, chasers=chasing, watched=watched, built_in=built_in)
