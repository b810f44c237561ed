"""Playing draw by draw, for replays and traces. It calls the turn function itself, so it is a check on the graph."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from .._core.game import Event
from .._output.errors import MAX_DRAWS, Endless, endless
from .players.plays import Play
from .table.lineup import Lineup
from .table.referee import Referee, TableState
from .turn.dice import OutOfDraws, ThrownDice, pick_at_random
from .turn.explorer import TurnRules
from .turn.function import Ending, Offer, Words, where
from .turn.positions import Position

# Where Python runs between turns, the stop at a million draws would take minutes to come.
IDLE_TURNS = 40_000
END_SOONER = "Try strategies that bank sooner, a smaller pot or target, or set laps."

# The columns of a trace that come before the turn's own fields, and those that come after.
_BEFORE = {"round": int, "turn": int, "seat": int, "face": str}
_AFTER = {"outcome": str, "banked": int, "scores": tuple, "playing": tuple, "winners": tuple, "over": bool, "lap": int}


def never_ends(words: Words) -> Endless:
    return endless(words.draws, END_SOONER)


def no_headway(referee: Referee) -> Endless:
    """The error for play that has made no headway in IDLE_TURNS turns."""
    if referee.after_turn:
        what, advice = "a round ending", "Have after_turn set over, or set laps or a target that is in reach."
    else:
        what, advice = "anyone scoring", END_SOONER
    return Endless(
        f"{IDLE_TURNS:,} turns in a row passed without {what}, so the run was stopped: "
        f"these rules and strategies are endless in practice. {advice}"
    )


def _tell(move: Any) -> str:
    """A move in a sentence or two."""
    words, turn = move.words, move[len(_BEFORE) : -len(_AFTER)]
    position = ", ".join(f"{name} {value}" for name, value in zip(move.turn_fields, turn, strict=True))
    drew = f"{words.draws} {move.face}" if move.face else words.draws
    story = f"Seat {move.seat} {drew}: {position}."
    if move.outcome == "bust" and move.banked:
        story += f" Busts, and {'keeps' if move.banked > 0 else 'loses'} {abs(move.banked)}."
    elif move.outcome == "bust":
        story += " Busts!"
    elif move.outcome == "bank":
        story += f" Banks {move.banked}."
    elif move.outcome:
        story += f" {words.draws.capitalize()} on."
    story += move.aftermath
    if len(move.winners) > 1:
        return f"{story} Seats {' and '.join(map(str, move.winners))} share the win."
    return str(story) + "".join(f" Seat {seat} wins." for seat in move.winners)


@cache
def _move_type(fields: tuple[str, ...], words: Words) -> Any:
    """A row of a trace. It has the turn's own fields, so each game has its own type."""
    taken = {"game", "story", "tell", "words", "turn_fields", "aftermath", *_BEFORE, *_AFTER}
    own = [(f"turn_{name}" if name in taken else name, Any) for name in fields]
    row: Any = NamedTuple("Move", [*_BEFORE.items(), *own, *_AFTER.items()])  # type: ignore[misc]
    return type("Move", (row,), {"tell": _tell, "words": words, "turn_fields": fields, "aftermath": ""})


class TurnPlan(NamedTuple):
    """How one turn will be played. `chances` gives that of each option of an offer, or None if it is unknown."""

    opening: Position
    chances: Callable[[Offer], Sequence[float] | None]


@lru_cache(maxsize=256)
def plan_of_play(play: Play) -> TurnPlan:
    graph = play.graph
    plan = play.weights()[len(graph.chances) :]

    def chances(offer: Offer) -> list[float] | None:
        choice = graph.find_choice(offer)
        return None if choice is None else plan[graph.options_at[choice] : graph.options_at[choice + 1]].tolist()

    return TurnPlan(graph.opening, chances)


@lru_cache(maxsize=4096)
def plan_at(lineup: Lineup, table: TableState) -> TurnPlan:
    number = int(lineup.play_numbers(table.batch())[0])
    return plan_of_play(lineup.plays[number])


class Step(NamedTuple):
    """One call of the turn function, and the option that was taken."""

    position: Position
    drawn: list[Any]
    offer: Offer
    option: int
    ending: Ending | None


def play_turn(turn: TurnRules, plan: TurnPlan, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Step]:
    """It stops early if typed draws run out."""
    function, position = turn.function, plan.opening
    for _ in range(MAX_DRAWS):
        try:
            offer = function.call(position, dice, plan.opening)
        except OutOfDraws:
            return
        chances = plan.chances(offer) if offer.is_choice else [1.0]
        if chances is None:
            raise function.refusal(
                f"gave an answer {where(position, dice)} that it never gave when the turn was explored. "
                "It must depend on the turn and the dice alone."
            )
        option = chances.index(1) if 1 in chances else pick_at_random(chances, rng)
        ending = offer.endings[option] if option < len(offer.endings) else None
        yield Step(position, dice.drawn, offer, option, ending)
        if ending:
            return
        position = offer.ways_on[option - len(offer.endings)]
    raise never_ends(turn.words)


def play_game(
    referee: Referee, plan_at: Callable[[TableState], TurnPlan], dice: ThrownDice, rng: np.random.Generator
) -> Iterator[tuple[TableState, Step, TableState]]:
    """Each step, between the table as its turn began and the table as it now stands."""
    table, draws, idle = referee.opening, 0, 0
    while not table.over:
        openings = referee.openings(table)
        table = before = openings[rng.integers(len(openings))] if len(openings) > 1 else openings[0]
        ending = None
        for step in play_turn(referee.turn, plan_at(before), dice, rng):
            draws, ending = draws + 1, step.ending
            if draws > MAX_DRAWS:
                raise never_ends(referee.turn.words)
            if ending:
                table = referee.after(before, ending)
            yield before, step, table
        if not ending:  # the typed draws ran out
            return
        scored = table.scores != before.scores and not referee.after_turn
        idle = 0 if scored or table.round > before.round else idle + 1
        if idle == IDLE_TURNS:
            raise no_headway(referee)


def _as_move(turn: TurnRules, step: Step, before: tuple[int, int, int], after: tuple[Any, ...]) -> Any:
    """`before` and `after` are the columns of the table that come before the step's own, and after them."""
    fields = turn.shown(step.position, step.drawn, step.offer, step.option)
    if step.ending:
        outcome, banked = "bust" if step.ending.bust else "bank", step.ending.banked
    else:
        outcome, banked = turn.words.draw if step.offer.is_choice else "", 0
    face = " ".join(map(str, step.drawn))
    return _move_type(tuple(fields), turn.words)(*before, face, *fields.values(), outcome, banked, *after)


def replay_turn(turn: TurnRules, plan: TurnPlan, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Event]:
    for step in play_turn(turn, plan, dice, rng):
        scores, over = (step.ending.banked if step.ending else 0,), step.ending is not None
        yield _as_move(turn, step, (1, 1, 1), (scores, (True,), (), over, 1))


def _aftermath(referee: Referee, before: TableState, after: TableState, ending: Ending) -> str:
    """What a turn did to the table, in words."""
    story = ""
    if not ending.bust or after.scores != before.scores:
        scores = [
            f"{score}" if plays else f"{score} (forfeited)"
            for score, plays in zip(after.scores, after.playing, strict=True)
        ]
        story += f" Scores: {', '.join(scores)}."
    if referee.turn.has_pot and referee.options.refill == "never" and ending.banked >= before.pot:
        if after.over or after.round > before.round:
            story += f" The pot is empty, so round {before.round} ends."
    elif after.round > before.round:
        story += f" Round {before.round} ends."
    elif not after.over and after.pot > max(0, before.pot - max(0, ending.banked)):
        story += f" The pot is topped up to {after.pot}."
    if after.closing and not (before.closing or after.over):
        story += " The target is reached, so the others have one last turn."
    return story


def replay_game(
    referee: Referee, plan_at: Callable[[TableState], TurnPlan], dice: ThrownDice, rng: np.random.Generator
) -> Iterator[Event]:
    turns = 1
    for before, step, table in play_game(referee, plan_at, dice, rng):
        assert before.seat is not None
        winners = tuple(seat + 1 for seat in table.winners)
        after = (table.scores, table.playing, winners, table.over, before.lap)
        move = _as_move(referee.turn, step, (before.round, turns, before.seat + 1), after)
        if step.ending:
            move.aftermath = _aftermath(referee, before, table, step.ending)
            turns += 1
        yield move
