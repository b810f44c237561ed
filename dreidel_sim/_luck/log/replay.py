"""One written game, held against the table's rules. The referee makes every ruling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ..._output.errors import InputError
from ..._output.interface import flag
from ..._output.words import many
from ..._playtest import seating
from ..._playtest.logged import Entry, Logged, Problem
from ..._playtest.misplays import Replayed
from ..base import TableGameRules
from ..table.referee import Referee, TableState
from ..turn.graph import NO_CEILING
from .turns import Ruling, Start, TurnCheck, Way, Written

_MOST_TRIES = 3000  # tables in one game, beyond one for each row
_PAST_TENSE = {"spin": "spun", "roll": "rolled"}

Turn = Entry[Written]


class Played(NamedTuple):
    """A turn that kept the rules."""

    entry: Turn
    table: TableState
    start: Start
    way: Way
    after: TableState
    may_differ_in_scores: bool
    may_differ_in_bust: bool


class _History(NamedTuple):
    """One way in which the first turns of a game can have gone."""

    table: TableState
    seats: tuple[tuple[int, str], ...]
    places: tuple[int, ...]  # how far each of the script's queues has been read
    written: int = 0  # how many of its turns are not blanks
    laps: int = 0  # that are over, in all the rounds
    last: Played | None = None
    before: "_History | None" = None

    def played(self) -> list[Played]:
        turns = []
        history: _History | None = self
        while history and history.last:
            turns.append(history.last)
            history = history.before
        return turns[::-1]


class _Script:
    """The turns to be played. A log is one queue. A score sheet has one for each seat, and the rules pick the next."""

    def __init__(self, logged: Logged[Written]) -> None:
        self.is_sheet, self.entries = logged.is_sheet, logged.entries
        self.queues: list[Sequence[Turn]] = [self.entries]
        self.written = sum(not entry.is_blank for entry in self.entries)
        if self.is_sheet:
            # Everyone may bust in the last round. Blank rounds beyond that were never played.
            rounds = 2 + max(entry.round or 0 for entry in self.entries if not entry.is_blank)
            self.queues = [self.entries[seat :: logged.names][:rounds] for seat in range(logged.names)]

    def next(self, history: _History, seat: int) -> tuple[Turn | None, tuple[int, ...]]:
        """The next turn, if this seat is to play, and the places once it is read."""
        number = seat if self.is_sheet else 0
        queue, place = self.queues[number], history.places[number]
        while place < min(history.laps, len(queue)) and queue[place].is_blank:  # a round ended before this turn came
            place += 1
        places = (*history.places[:number], place + 1, *history.places[number + 1 :])
        return (queue[place] if place < len(queue) else None), places

    def rest(self, history: _History) -> list[Turn]:
        """What is written beyond this history. A sheet's blanks count as far as the last round with a score."""
        unread = [entry for queue, place in zip(self.queues, history.places, strict=True) for entry in queue[place:]]
        unread.sort(key=lambda entry: (entry.round or 0, entry.seat if self.is_sheet else 0))
        while unread and unread[-1].is_blank:
            unread.pop()
        return unread


class Replay:
    """A log may leave open where a newcomer sat, or what a turn left behind, so every history is searched."""

    def __init__(self, game: TableGameRules, referee: Referee, check: TurnCheck, logged: Logged[Written]) -> None:
        self.game, self.referee, self.check, self.words = game, referee, check, check.words
        self.script, self.replayed = _Script(logged), Replayed(logged, game)

    def run(self) -> Replayed:
        history, gave_up = self._search()
        replayed, rest = self.replayed, self.script.rest(history)
        replayed.seats, replayed.moves = dict(history.seats), history.played()
        ways = [played.way for played in replayed.moves]
        if gave_up:
            replayed.unchecked = len(rest)
            ways += [self._ruling(turn, self.referee.opening).ways[0] for turn in rest]
        elif rest:
            ways += self._name_problems(history, rest)
        replayed.counts = {"turns": len(ways), "busts": sum(way.ending.bust for way in ways)}
        replayed.draws = [way.draws if way.draws_are_sure else None for way in ways]
        if all(way.draws is not None for way in ways):
            replayed.counts[self.words.draws] = sum(way.draws or 0 for way in ways)
        if not rest and not any(played.may_differ_in_scores for played in replayed.moves):
            replayed.scores = history.table.scores
            self._check_totals()
        if history.table.over:
            self._score(history.table)
        return replayed

    def _search(self) -> tuple[_History, bool]:
        """A history that finishes the game, or else one that explains the most; and whether the search gave up."""
        seats = tuple(sorted(seating.stated_seats(self.replayed.logged).items()))
        best = _History(self.referee.opening, seats, (0,) * len(self.script.queues))
        waiting = [best]
        seen: set[object] = set()
        while waiting and len(seen) < len(self.script.entries) + _MOST_TRIES:
            history = waiting.pop()
            key = (history.places, history.table.packed, history.seats)
            if key in seen:
                continue
            seen.add(key)
            is_whole = history.written == self.script.written
            if is_whole and history.table.over:
                return history, False
            # A sheet's blanks are followed up to a misplay, but count for nothing after the last score.
            if history.written > best.written or (
                history.written == best.written and history.before is best and not is_whole
            ):
                best = history
            if not history.table.over:
                waiting += reversed(list(self._next_histories(history)))
        return best, bool(waiting) and best.written < self.script.written

    def _next_histories(self, history: _History) -> Iterator[_History]:
        for table in self.referee.openings(history.table):
            seats = dict(history.seats)
            turn, places = self.script.next(history, _seat(table))
            if turn is None or not seating.takes_seat(seats, _seat(table), turn):
                continue
            start = self._start(table)
            ruling = self.check.rule_on(turn.move, start)
            if ruling.fault:
                continue
            tables: dict[TableState, Way] = {}
            for way in ruling.ways:
                tables.setdefault(self.referee.after(table, way.ending), way)
            scores_differ = len({after.scores for after in tables}) > 1
            # A bare 0 is taken as a bust, with a note. Another bare amount may be a bank, or what a bust kept.
            busts_differ = bool(turn.move.banked) and len({way.ending.bust for way in ruling.ways}) > 1
            for after, way in tables.items():
                played = Played(turn, table, start, way, after, scores_differ, busts_differ)
                laps = history.laps + ((after.round, after.lap) != (table.round, table.lap))
                written = history.written + (not turn.is_blank)
                yield _History(after, tuple(sorted(seats.items())), places, written, laps, played, history)

    def _start(self, table: TableState) -> Start:
        return self.check.start(self.referee.opening_of(table), self.referee.ceiling(table.scores[_seat(table)]))

    def _ruling(self, turn: Turn, table: TableState) -> Ruling:
        """Whatever the player's score."""
        return self.check.rule_on(turn.move, replace(self._start(table), ceiling=NO_CEILING))

    def _is_unfinished(self, turn: Turn, ruling: Ruling) -> bool:
        return ruling.stalled and turn.move.open and turn is self.script.entries[-1]

    def _name_problems(self, history: _History, rest: list[Turn]) -> list[Way]:
        """Say why the game cannot go on as it is written, and check what follows. Returns how those turns went."""
        replayed = self.replayed
        if history.table.over:
            rest = [turn for turn in rest if not turn.is_blank]
            replayed.unchecked = len(rest) - 1
            replayed.problems.append(self._after_the_end(history.table, rest))
            return self._check_the_rest(rest, [], check_order=False)
        replayed.unchecked = len(rest) - 1
        openings = self.referee.openings(history.table)
        for table in openings:
            turn, _ = self.script.next(history, _seat(table))
            if turn and seating.takes_seat(replayed.seats, _seat(table), turn):
                break
        else:
            replayed.problems.append(self._out_of_turn(openings[0], rest[0]))
            return self._check_the_rest(rest, openings[:1], check_order=False)
        ruling = self.check.rule_on(turn.move, self._start(table))
        if not self._is_unfinished(turn, ruling):
            replayed.problems.append(turn.problem(f"{turn.player} {ruling.fault}"))
        later = [each for each in rest if each is not turn]
        guesses = self._guesses([table, table], turn, ruling)
        return [ruling.ways[0], *self._check_the_rest(later, guesses, check_order=not self.script.is_sheet)]

    def _guesses(self, tables: Sequence[TableState], turn: Turn, ruling: Ruling) -> list[TableState]:
        """The table after a turn, if people went on from what should have been banked, and if from what they wrote."""
        right = ruling.ways[0].ending
        as_written = right if turn.move.banked is None else right._replace(banked=turn.move.banked)
        afters = map(self.referee.after, tables, (right, as_written))
        return [self.referee.openings(after)[0] for after in afters if not after.over]

    def _check_the_rest(self, turns: Sequence[Turn], guesses: list[TableState], check_order: bool) -> list[Way]:
        """After a misplay nobody knows the pot or the scores, so name only what none would excuse."""
        replayed, ways = self.replayed, []
        for turn in turns:
            # A new round may have begun sooner or later than either guess has it, or with lots.
            check_order &= len({(table.seat, table.round) for table in guesses}) == 1 and guesses[0].round == 1
            if check_order and not seating.takes_seat(replayed.seats, _seat(guesses[0]), turn):
                replayed.problems.append(self._out_of_turn(guesses[0], turn))
                check_order = False
            ruling = self._ruling(turn, guesses[0] if guesses else self.referee.opening)
            is_wrong = ruling.fault and not self._is_unfinished(turn, ruling) and self._any_start
            if is_wrong and all(self.check.rule_on(turn.move, start).fault for start in self._any_start):
                replayed.problems.append(turn.problem(f"{turn.player} {ruling.fault}"))
            ways.append(ruling.ways[0])
            guesses = self._guesses(guesses, turn, ruling)
        return ways

    @cached_property
    def _any_start(self) -> list[Start]:
        """Every way in which a turn can begin, or none if they cannot be listed."""
        turn, positions = self.referee.turn, []
        if not (turn.has_pot or turn.sees or turn.kept_names):
            positions = [turn.opening()]
        elif self.referee.foresees_all and not self.check.is_too_large:
            try:
                positions = [graph.opening for graph in self.referee.graphs]
            except InputError:  # too many to explore
                return []
        return [self.check.start(position, NO_CEILING) for position in positions]

    def _out_of_turn(self, table: TableState, turn: Turn) -> Problem:
        replayed = self.replayed
        due = replayed.seat_name(_seat(table))
        if any(name == turn.player and not table.playing[seat] for seat, name in replayed.seats.items()):
            return turn.problem(
                f"{turn.player} played when out, having forfeited for want of the ante: it was the turn of {due}."
            )
        if self.script.is_sheet:
            return turn.problem(f"{turn.player} has a score, but {due} was to play first, and has no more rounds.")
        problem = seating.out_of_turn(replayed, _seat(table), turn, _PAST_TENSE.get(self.words.draw, "played"))
        when = f"lap {table.lap} of round {table.round}" if self.referee.rules.rounds > 1 else f"lap {table.lap}"
        return problem._replace(message=f"{problem.message} This is {when}.")

    def _after_the_end(self, table: TableState, rest: Sequence[Turn]) -> Problem:
        rules, last = self.referee.rules, self.replayed.moves[-1].entry
        why, hint = "it ended", ""
        if sum(table.playing) == 1:
            why = "all the others had forfeited"
        elif rules.target and max(table.scores) >= rules.target:
            why = f"the target of {rules.target:,} had been reached"
            hint = f"For another target, give {flag('rule', 'target=N')}."
        elif table.round == rules.rounds:
            why = "the pot was empty" if rules.has_pot and not table.pot else "it ended"
            hint = f"If there were more than {many(rules.rounds, 'round')}, give {flag('rule', 'rounds=N')}."
        when = f"row {last.row}" if last.round is None else f"the turn of {last.player} in round {last.round + 1}"
        message = (
            f"{rest[0].player} played after the game was over: {why} after {when}. "
            f"It should have ended {many(len(rest), 'turn')} sooner."
        )
        return rest[0].problem(message, hint)

    def _check_totals(self) -> None:
        """A total is right if it is the sum of the player's cells, or the score with all that the table adds."""
        replayed = self.replayed
        for seat, name in replayed.seats.items():
            total = replayed.logged.totals.get(name)
            banked = sum(played.way.ending.banked for played in replayed.moves if played.entry.player == name)
            if total and total.amount not in (banked, replayed.scores[seat]):
                message = f"The total of {name} is {total.amount:,}, but the rounds come to {replayed.scores[seat]:,}."
                replayed.problems.append(Problem(total.row, message))

    def _score(self, table: TableState) -> None:
        """Enter the figures that the log leaves in no doubt."""
        replayed = self.replayed
        replayed.over = True
        replayed.figures["turns", None] = replayed.counts["turns"]
        if None not in replayed.draws:
            replayed.figures[self.words.draws, None] = replayed.counts[self.words.draws]
        if not any(played.may_differ_in_bust for played in replayed.moves):
            replayed.figures["bust_rate", None] = replayed.counts["busts"]
        if replayed.scores:
            replayed.winner = " and ".join(map(replayed.seat_name, table.winners))
            for seat in range(self.game.seats):
                replayed.figures["win_share", seat + 1] = (seat in table.winners) / len(table.winners)


def _seat(table: TableState) -> int:
    assert table.seat is not None
    return table.seat
