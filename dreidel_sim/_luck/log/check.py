"""From the columns of a push-your-luck game's log to its findings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from ..._output.errors import InputError
from ..._output.words import listing
from ..._playtest.check import GameLog, Study
from ..._playtest.dice.fairness import Die, DieWords, fairness_part
from ..._playtest.findings import Note, Part, Request, first_few
from ..._playtest.logged import Logged
from ..._playtest.misplays import Replayed
from ..._playtest.reading.cells import label, refuse_if_converted, ungrouped, whole
from ..._playtest.reading.games import HEADINGS, PLAYERS_HEADINGS, Reader
from ..._playtest.reading.header import Layout
from ..._playtest.reading.log import Log, some_rows
from ..._playtest.reading.score_sheet import SheetCells
from ..base import TableGameRules
from ..table.referee import Referee
from ..turn.explorer import TurnRules
from ..turn.function import MAX_AMOUNT
from ..turn.graph import BANKED
from ..turn.positions import Position
from .dice import BREAK, Draws
from .habits import Habits
from .replay import Replay
from .review import review
from .turns import TurnCheck, Written

_BUST = re.compile(r"\bbust(?:ed|s)?\b[!.]*")
_MOST_DICE = 6  # with more kinds of draw than this, they are cards from a deck, whose chances keep changing


class LuckLog(GameLog[TableGameRules, Written]):
    """A game may extend it with `headings`, `read_turns`, `dice_parts` and `resume`."""

    table_options = ("players", "head_start")

    def __init__(self, game: TableGameRules) -> None:
        super().__init__(game)
        self.words = game.words
        self.draw, self.draws = game.words.draw, game.words.draws
        self._referees: dict[int, tuple[TableGameRules, Referee]] = {}
        self._turn_check = cache(lambda rules: TurnCheck(rules, self.resume))

    def template(self) -> list[list[str]]:
        return [["game", "player", self.draws, "banked", "players"]]

    def headings(self) -> dict[str, str]:
        """Each column, and its other names."""
        score = "".join(self.words.score.split())
        own = {self.draws: f"{self.draw} faces dice draws", "banked": f"bank {score}banked banked{score} amountbanked"}
        return HEADINGS | PLAYERS_HEADINGS | own

    def resume(self, rules: TurnRules, position: Position, drawn: Sequence[Any]) -> Position | None:
        """Where a player stands who goes on after these draws gave `Bank`, in a game that allows it."""
        return None

    # Reading

    def reader(self) -> Reader[Written]:
        layout = Layout(self.headings(), [("player", self.draws), ("player", "banked")])
        sheet = SheetCells(lambda text: self._read_banked(text).banked, lambda amount: Written(banked=amount or 0))
        return Reader(layout, self.read_turns, sheet)

    def read_turns(self, log: Log) -> list[Written]:
        draws = log.optional(self.draws, partial(self._read_draws, is_exported=log.is_exported))
        amounts = log.optional("banked", self._read_banked)
        picks = log.optional("picks", lambda text: tuple(whole(word, 1, MAX_AMOUNT) - 1 for word in text.split()))
        marks_busts = log.is_exported or any(each.bust for each in amounts if each)
        turns = []
        for index, amount in enumerate(amounts):
            if amount is None and draws[index] is None:
                advice = f"Write its {self.draws}, the {self.words.score} banked, or 'bust'."
                raise log.refuse(index, "banked" if "banked" in log else self.draws, f"the turn is empty. {advice}")
            banked, bust = (amount.banked, amount.bust) if amount else (None, None)
            is_open = amount is None and "banked" in log
            turns.append(
                Written(draws[index] or (), banked, bool(bust) if marks_busts else None, picks[index] or (), is_open)
            )
        zeros = [row.number for row, turn in zip(log.rows, turns, strict=True) if turn[:2] == ((), 0) and not turn.bust]
        if zeros:
            taken = "a bust wherever the rules allowed one. If some were banks of nothing, write 'bust' for the busts"
            if marks_busts:
                taken = "a bank of nothing wherever the rules allowed one, since busts are written 'bust'"
            log.notes.append(Note(f"A 0 with no {self.draws} ({some_rows(zeros)}) was taken as {taken}."))
        return turns

    def _read_draws(self, text: str, is_exported: bool) -> Draws:
        """A cell's words, with a break after each throw if they are parted. The play page's faces may hold any mark."""
        if is_exported and type(self.game.turn_rules) is TurnRules:
            throws = [throw.split() for throw in text.split(" | ")]
        else:
            refuse_if_converted(text)
            throws = list(map(self.game.turn_rules.read_draws, re.split(r"[/;|]", label(text))))
        if not any(throws):
            raise InputError(f"'{text}' holds no {self.draws}. Write them out, or leave the cell empty.")
        if len(throws) == 1 or all(len(throw) == 1 for throw in throws):
            return tuple(word for throw in throws for word in throw)
        return tuple(word for throw in throws for word in (*throw, BREAK))

    def _read_banked(self, text: str) -> Written:
        """From `12`, `12 gelt`, `bust`, or `bust 2` for a bust that keeps 2."""
        rest, busts = _BUST.subn("", text.casefold())
        rest = rest.replace(self.words.score.casefold(), "")
        if busts:
            # A dash that stands apart, or that joins the word, is no minus sign.
            rest = re.sub(r"^-|kee?pt?s?|[():,.!]+(?!\d)|[(:]|[-–—](?!\d)", "", rest).strip()
            return Written(banked=self._read_amount(rest) if re.search(r"\w", rest) else None, bust=True)
        return Written(banked=self._read_amount(rest.strip() or text))

    def _read_amount(self, text: str) -> int:
        advice = f"Write the {self.words.score} banked, or 'bust'."
        if text.endswith("000") and ungrouped(text.lstrip("-")):  # 3.000 is 3 or 3000, whichever a turn could bank
            referee = self._referee(self.game)
            graph = self._turn_check(referee.turn).graph(referee.opening_of(referee.opening))
            if graph:
                amounts = abs(graph.endings[:, BANKED])
                low, high = int(amounts[amounts > 0].min(initial=999)), int(amounts.max(initial=999))
                return (-1 if text.startswith("-") else 1) * whole(text.lstrip("-"), low, high, advice)
        return whole(text, -MAX_AMOUNT, MAX_AMOUNT, advice)

    # Replaying

    def _referee(self, game: TableGameRules) -> Referee:
        """One for each game, since it remembers its rulings."""
        if id(game) not in self._referees:
            self._referees[id(game)] = game, game.referee
        return self._referees[id(game)][1]

    def replay(self, game: TableGameRules, logged: Logged[Written]) -> Replayed:
        referee = self._referee(game)
        return Replay(game, referee, self._turn_check(referee.turn), logged).run()

    def could_be_more(self, replayed: Replayed) -> bool:
        game, logged = replayed.game, replayed.logged
        assert isinstance(game, TableGameRules)
        if replayed.sound and any(played.table.lap > 1 for played in replayed.moves):
            return False
        someone_played_twice = logged.names < len(logged.entries)
        if someone_played_twice and game.table.round_count == 1 and not game.after_turn:  # it may give extra turns
            return False
        return replayed.over or bool(replayed.problems)

    def proves(self, game: TableGameRules, logged: Logged[Written]) -> bool:
        """The amounts add up to just the pots of so many players."""
        paid_out = sum(entry.move.banked or 0 for entry in logged.entries)
        return game.has_pot and paid_out == self._referee(game).opening.pot * game.table.round_count

    # Studying

    def study(self, replays: Sequence[Replayed], request: Request) -> Study:
        habits = Habits(self.game, replays)
        return Study(
            fit=habits.lineups,
            strategy=habits.shared.strategy if habits.shared else "",
            players=[habits.part()],
            dice=self.dice_parts(replays),
            review=review(replays, request, habits.stand_in),
            caveats=self._caveats(replays),
            notes=self._doubts(replays),
            evidence=self._evidence(replays),
        )

    def dice_parts(self, replays: Sequence[Replayed]) -> list[Part]:
        """Each kind of die that real hands threw, against the chances that the turn function gives its faces."""
        kinds: dict[tuple[tuple[str, ...], tuple[float, ...]], Counter[str]] = defaultdict(Counter)
        for each in replays:
            for played in each.moves:
                for faces, chances, face in () if played.entry.on_screen else played.way.falls:
                    kinds[faces, chances][face] += 1
        # A draw from a bag or a deck has the same faces with ever new chances. A die's are few, and come up often.
        alike = Counter(frozenset(faces) for faces, _ in kinds)
        dice = [_die(*kind, fell) for kind, fell in kinds.items() if alike[frozenset(kind[0])] <= _MOST_DICE // 2]
        dice = [die for die in dice if len(die.faces) > 1]
        if not dice or len(dice) > _MOST_DICE:
            return []
        if len(dice) == 1:
            dice = [dice[0]._replace(name="")]
        return [fairness_part(dice, DieWords(), "faces")]

    def _caveats(self, replays: Sequence[Replayed]) -> list[str]:
        caveats = []
        if any(each.problems and each.unchecked for each in replays):
            unknown = "pot and scores" if self.game.has_pot else "scores"
            caveats.append(
                f"After a game's first misplay its {unknown} are unknown, so a later turn is named only if it "
                "would be wrong whatever they were."
            )
        bare = [played for each in replays for played in each.moves if played.way.draws is None]
        only_amounts = "Where only amounts were written, the order of turns and the game's end were checked"
        if any(played.start.check.is_too_large for played in bare):
            caveats.append(f"{only_amounts}. It was not checked that each amount can be won: the turn is too large.")
        elif bare:
            caveats.append(f"{only_amounts}, and that a turn can end on each amount.")
        return caveats

    def _evidence(self, replays: Sequence[Replayed]) -> str:
        """What settles the number of players. Draws that empty one pot may empty a larger one too."""
        if not self.game.has_pot or self.game.table.pot or self.game.table.refill != "never":
            return "from the names"
        if any(entry.move.banked is not None for each in replays for entry in each.logged.entries):
            return f"from the names and the {self.words.score} paid out"
        return f"as the best fit to the names and the {self.draws}"

    def _doubts(self, replays: Sequence[Replayed]) -> list[Note]:
        """What the log leaves open."""
        kept, turns = self.game.turn_rules.kept_names, [played for each in replays for played in each.moves]
        doubts = []
        if kept and any(played.way.draws is None for played in turns):
            doubts.append(
                f"Amounts alone do not show {listing(kept, 'or')}, which the game keeps from turn to turn. So that "
                "was not checked: a game passes if any values that the rules allow would fit its amounts."
            )
        if any(each.unchecked and not each.problems for each in replays):
            doubts.append("Some games can have gone too many ways to be checked to their end, and count as unfinished.")
        if any(each.sound and not each.winner for each in replays):
            doubts.append("Some games can have gone several ways, so their winners are not told, nor the seats' wins.")
        if any(each.sound and ("bust_rate", None) not in each.figures for each in replays):
            doubts.append("Some amounts may be banks or what a bust kept, so busts are not compared with the model.")
        notes = [Note(f"{doubt} Write each turn's {self.draws} and what it banked.") for doubt in doubts]
        if not all(played.way.draws_are_sure for played in turns):
            notes.append(
                Note(
                    f"Some turns' dice can be parted into {self.draws} in several ways, so their number and the "
                    "players' choices are a guess. Write each throw together, as 115 26, or put | between throws."
                )
            )
        return notes


def _die(faces: Sequence[str], chances: Sequence[float], fell: Counter[str]) -> Die:
    """A face may be on several sides, or have no chance at all."""
    shares: dict[str, float] = defaultdict(float)
    for face, chance in zip(faces, chances, strict=True):
        if chance:
            shares[face] += chance
    is_even = len({round(share, 9) for share in shares.values()}) == 1
    shown = [face if is_even else f"{face} {share:.0%}" for face, share in shares.items()]
    return Die(f"the die of {first_few(shown)}", list(shares), [fell[face] for face in shares], list(shares.values()))
