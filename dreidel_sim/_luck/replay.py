"""Playing draw by draw, for replays and traces. It calls the turn function itself, so it is a check on the graph."""

from collections.abc import Iterator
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
from .turn.function import Ending, Words, where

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
    if move.outcome == "bust":
        story += f" Busts, and keeps {move.banked}." if move.banked else " Busts!"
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


class _Draw(NamedTuple):
    face: str
    fields: dict[str, Any]
    outcome: str  # empty where the player must go on
    ending: Ending | None


@lru_cache(maxsize=256)
def _plan(play: Play) -> list[float]:
    plan: list[float] = play.weights()[len(play.graph.chances) :].tolist()
    return plan


def _play_turn(turn: TurnRules, play: Play, dice: ThrownDice, rng: np.random.Generator) -> Iterator[_Draw]:
    function, graph = turn.function, play.graph
    position = graph.opening
    while True:
        try:
            offer = function.call(position, dice, graph.opening)
        except OutOfDraws:
            return
        option = 0
        if offer.is_choice:
            if offer not in graph.choice_of:
                raise function.refusal(
                    f"gave an answer {where(position, dice)} that it never gave when the turn was explored. "
                    "It must depend on the turn and the dice alone, and a face of weight 0 cannot be drawn."
                )
            choice = graph.choice_of[offer]
            chances = _plan(play)[graph.options_at[choice] : graph.options_at[choice + 1]]
            option = chances.index(1) if 1 in chances else pick_at_random(chances, rng)
        face, fields = " ".join(map(str, dice.drawn)), turn.shown(position, dice.drawn, offer, option)
        if option < len(offer.endings):
            ending = offer.endings[option]
            yield _Draw(face, fields, "bust" if ending.bust else "bank", ending)
            return
        yield _Draw(face, fields, turn.words.draw if offer.is_choice else "", None)
        position = offer.ways_on[option - len(offer.endings)]


def replay_turn(turn: TurnRules, play: Play, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Event]:
    for count, draw in enumerate(_play_turn(turn, play, dice, rng), 1):
        if count > MAX_DRAWS:
            raise never_ends(turn.words)
        banked, over = draw.ending.banked if draw.ending else 0, draw.ending is not None
        move = _move_type(tuple(draw.fields), turn.words)
        round, turn_number, seat = 1, 1, 1
        yield move(
            round,
            turn_number,
            seat,
            draw.face,
            *draw.fields.values(),
            outcome=draw.outcome,
            banked=banked,
            scores=(banked,),
            playing=(True,),
            winners=(),
            over=over,
            lap=1,
        )


def _aftermath(lineup: Lineup, before: TableState, after: TableState, ending: Ending) -> str:
    """What a turn did to the table, in words."""
    story = ""
    if not ending.bust or after.scores != before.scores:
        scores = [
            f"{score}" if plays else f"{score} (forfeited)"
            for score, plays in zip(after.scores, after.playing, strict=True)
        ]
        story += f" Scores: {', '.join(scores)}."
    if lineup.referee.turn.has_pot and lineup.referee.options.refill == "never" and ending.banked >= before.pot:
        if after.over or after.round > before.round:
            story += f" The pot is empty, so round {before.round} ends."
    elif after.round > before.round:
        story += f" Round {before.round} ends."
    elif not after.over and after.pot > max(0, before.pot - ending.banked):
        story += f" The pot is topped up to {after.pot}."
    return story


@lru_cache(maxsize=4096)
def _play_at(lineup: Lineup, table: TableState) -> Play:
    number = int(lineup.play_numbers(table.batch())[0])
    return lineup.plays[number]


def replay_game(lineup: Lineup, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Event]:
    referee, turn = lineup.referee, lineup.referee.turn
    table, turns, draws, idle = referee.opening, 0, 0, 0
    while not table.over:
        openings = referee.openings(table)
        table = before = openings[rng.integers(len(openings))] if len(openings) > 1 else openings[0]
        assert before.seat is not None
        turns += 1
        ending = None
        for face, fields, outcome, ending in _play_turn(turn, _play_at(lineup, before), dice, rng):
            draws += 1
            if draws > MAX_DRAWS:
                raise never_ends(turn.words)
            if ending:
                table = referee.after(before, ending)
            winners = tuple(seat + 1 for seat in table.winners)
            after_the_draw = (table.scores, table.playing, winners, table.over, before.lap)
            banked = ending.banked if ending else 0
            move = _move_type(tuple(fields), turn.words)(
                before.round, turns, before.seat + 1, face, *fields.values(), outcome, banked, *after_the_draw
            )
            if ending:
                move.aftermath = _aftermath(lineup, before, table, ending)
            yield move
        if not ending:  # the typed draws ran out
            return
        scored = table.scores != before.scores and not referee.after_turn
        idle = 0 if scored or table.round > before.round else idle + 1
        if idle == IDLE_TURNS:
            raise no_headway(referee)
