"""A log of Trips and Traps: a row for each roll."""

from collections import Counter
from collections.abc import Sequence

from ..._output.interface import flag
from ..._output.words import many
from ..._playtest import seating
from ..._playtest.check import GameLog, Study
from ..._playtest.dice.fairness import Die, DieWords, fairness_part
from ..._playtest.findings import Note, Request
from ..._playtest.logged import Logged
from ..._playtest.misplays import Replayed
from ..._playtest.reading.cells import whole
from ..._playtest.reading.games import HEADINGS, PLAYERS_HEADINGS, Reader
from ..._playtest.reading.header import Layout
from ..._playtest.reading.log import Log, some_rows
from . import rules
from .options import TrapsRules

_LAYOUT = Layout(HEADINGS | PLAYERS_HEADINGS | {"roll": "rolls rolled d100 die dice result"}, [("player", "roll")])
_MOST_FACES = 20  # an evening's rolls of a larger die are too few for each face, and are tested in ten ranges


class TrapsLog(GameLog[TrapsRules, int]):
    """Everybody rolls before anybody can win, so a finished game has no more players than names."""

    other_options = ("refund",)

    def template(self) -> list[list[str]]:
        return [["game", "player", "roll", "players"]]

    def reader(self) -> Reader[int]:
        return Reader(_LAYOUT, self._read_rolls)

    def _read_rolls(self, log: Log) -> list[int]:
        die = self.rules_in(log).die
        has_zeros = die in (10, 100, 1000)  # such dice show zeros for their highest roll
        advice = f"For another die, give {flag('rule', 'die=N')}."
        rolls = log.required(
            "roll", lambda text: whole(text, 0 if has_zeros else 1, die, advice), "Write what was rolled."
        )
        texts = log.optional("roll", str)
        zeros = [
            row.number
            for row, roll, text in zip(log.rows, rolls, texts, strict=True)
            if not roll and text != str(die)[1:]
        ]
        if zeros:
            log.notes.append(
                Note(f"A roll of 0 was read as {die}, since a spreadsheet makes 0 of 00: {some_rows(zeros)}.")
            )
        return [roll or die for roll in rolls]

    def replay(self, game: TrapsRules, logged: Logged[int]) -> Replayed:
        rolls = logged.entries
        replayed = Replayed(logged, game, seats=seating.stated_seats(logged), counts={"rolls": len(rolls)})
        replayed.draws = [1] * len(rolls)
        table = rules.new_table(game)
        out_since: dict[str, int] = {}
        for index, entry in enumerate(rolls):
            seat, player = table.seats.seat, entry.player
            if table.seats.over:
                out = f", out since row {out_since[player]}," if player in out_since else ""
                message = (
                    f"{player}{out} rolled after the game was over: only {replayed.seat_name(seat)} was left. "
                    f"It should have ended {many(len(rolls) - index, 'roll')} sooner."
                )
                replayed.problems.append(entry.problem(message))
                replayed.unchecked = len(rolls) - index - 1
                break
            if player in out_since:  # the roll counts for nothing, and play goes on
                message = (
                    f"{player} rolled when out, having lost the last marker at row {out_since[player]}: "
                    f"it was the turn of {replayed.seat_name(seat)}."
                )
                replayed.problems.append(entry.problem(message))
                continue
            if not seating.takes_seat(replayed.seats, seat, entry):
                replayed.unchecked = len(rolls) - index
                if not replayed.problems:  # or else it may only follow from the first
                    replayed.problems.append(seating.out_of_turn(replayed, seat, entry, "rolled"))
                    replayed.unchecked -= 1
                break
            table, _ = rules.step(game, table, entry.move)
            if not table.seats.markers[seat]:
                out_since[player] = entry.row
        if table.seats.over:
            winner = rules.winner(game, table.seats)
            replayed.over = True
            replayed.winner = "nobody" if winner is None else replayed.seat_name(winner)
            replayed.figures["rolls", None] = len(rolls)
            replayed.figures |= {("win_share", seat + 1): seat == winner for seat in range(game.players)}
        return replayed

    def study(self, replays: Sequence[Replayed], request: Request) -> Study:
        rolls = Counter(entry.move for each in replays for entry in each.logged.entries if not entry.on_screen)
        sides = {int(each.game.rules["die"]) for each in replays}
        if not rolls or len(sides) > 1:
            return Study()
        return Study(dice=[fairness_part([_die(rolls, sides.pop())], DieWords(), "faces")])


def _die(rolls: Counter[int], sides: int) -> Die:
    width = 1 if sides <= _MOST_FACES else -(-sides // 10)
    spans = [range(first, min(first + width, sides + 1)) for first in range(1, sides + 1, width)]
    faces = [f"{span[0]} to {span[-1]}" if len(span) > 1 else str(span[0]) for span in spans]
    counts = [sum(rolls[face] for face in span) for span in spans]
    return Die("", faces, counts, [len(span) / sides for span in spans])
