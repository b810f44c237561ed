"""From the columns of a push-your-luck game's log to its findings."""

import re
from collections.abc import Sequence
from functools import partial

from ..._core.game import file_stem
from ..._playtest import seating
from ..._playtest.check import Request
from ..._playtest.findings import Findings, Note, Part
from ..._playtest.misplays import Replayed, other_readings, rules_part, totals
from ..._playtest.reading.cells import ungrouped, whole
from ..._playtest.reading.header import Layout, LogFile
from ..._playtest.reading.log import Log, some_rows
from ..._playtest.seating import Logged
from ..._playtest.unusual import compare
from ..base import TableGameRules
from ..turn.function import MAX_AMOUNT, Position
from ..turn.graph import BANKED
from .habits import Habits
from .replay import LuckSeating
from .turns import Turn, Written, read_draws

_BUST = re.compile(r"\bbust(?:ed|s)?\b[!.]*")


class LuckLog:
    """A game may extend it with `headings`, `more_parts` and `resume`."""

    def __init__(self, game: TableGameRules) -> None:
        self.game, self.name = game, file_stem(game)
        self.words = game.words

    def template(self) -> list[list[str]]:
        return [["game", "player", self.words.draws, "banked", "players"]]

    def headings(self) -> dict[str, str]:
        """Each column, and its other names."""
        score = "".join(self.words.score.split())
        return seating.HEADINGS | {
            self.words.draws: f"{self.words.draw} faces dice draws",
            "banked": f"bank {score}banked banked{score} amountbanked",
        }

    def more_parts(self, log: Log, turns: Sequence[Turn]) -> list[Part]:
        return []

    def resume(self, pot: int, banked: int) -> Position | None:
        """Where a player stands who goes on after `Bank`, in a game that allows it. `pot` is the turn's first."""
        return None

    def check(self, file: LogFile, request: Request) -> Findings:
        game = self.game
        forms = [("game", "player", self.words.draws), ("game", "player", "banked")]
        log = file.read(Layout(self.headings(), forms))
        turns = self._read_turns(log)
        players_given = request.players_given or seating.sets_the_table(game, "head_start")
        games = seating.gather(log, game, turns, players_given)
        replays = self._replay_all(game, games)
        readings = other_readings(game, games, replays, self._replay_all)
        habits = Habits(game, replays)
        model = compare(replays, request, habits.lineups, per={"bust_rate": "turns"})
        rules = rules_part(replays, readings, self._caveats(turns, replays))
        return Findings(
            name=game.name,
            title=game.title,
            game=seating.at_usual_table(replays),
            games=len(games),
            totals=totals(replays),
            parts=[rules, model.part, habits.part(), *self.more_parts(log, turns)],
            strategies=model.strategies,
            readings=[reading.flags for reading in readings],
            notes=[*seating.assumptions(games, replays, self._evidence(turns)), *self._doubts(replays)],
        )

    def _replay_all(self, game: TableGameRules, games: Sequence[Logged[Turn]]) -> list[Replayed]:
        return LuckSeating(game, self.resume).replay_all(games)

    def _read_turns(self, log: Log) -> list[Turn]:
        draws = log.optional(self.words.draws, partial(read_draws, self.game.turn_rules))
        amounts = log.optional("banked", self._read_banked)
        marks_busts = any(each.bust for each in amounts if each)
        turns = []
        for index, (row, player) in enumerate(zip(log.numbers, log.names(), strict=True)):
            amount = amounts[index]
            if amount is None and draws[index] is None:
                advice = f"Write its {self.words.draws}, the {self.words.score} banked, or 'bust'."
                raise log.refuse(
                    index, "banked" if "banked" in log else self.words.draws, f"the turn is empty. {advice}"
                )
            written = (amount or Written())._replace(draws=draws[index] or ())
            if marks_busts and not written.bust:
                written = written._replace(bust=False)
            turns.append(Turn(row, player, written, open=amount is None and "banked" in log))
        self._note_zeros(log, turns, marks_busts)
        return turns

    def _read_banked(self, text: str) -> Written:
        """From `12`, `12 gelt`, `bust`, or `bust 2` for a bust that keeps 2."""
        rest, busts = _BUST.subn("", text.casefold())
        rest = rest.replace(self.words.score.casefold(), "")
        if busts:
            rest = re.sub(r"kee?pt?s?|[():]|^\W+|\W+$", "", rest)
            return Written(banked=self._read_amount(rest.strip()) if rest.strip() else None, bust=True)
        return Written(banked=self._read_amount(rest.strip() or text))

    def _read_amount(self, text: str) -> int:
        low, high = 0, MAX_AMOUNT
        if ungrouped(text):  # 3.000 is 3 or 3000, whichever a turn could bank
            amounts = self.game.first_graph.endings[:, BANKED]
            low, high = int(amounts[amounts > 0].min(initial=999)), int(amounts.max(initial=999))
        return whole(text, low, high, f"Write the {self.words.score} banked, or 'bust'.")

    def _note_zeros(self, log: Log, turns: Sequence[Turn], marks_busts: bool) -> None:
        bare = [turn for turn in turns if not turn.written.draws and not turn.written.bust]
        zeros = [turn.row for turn in bare if turn.written.banked == 0]
        if not zeros:
            return
        taken = "a bust wherever the rules allowed one. If some were banks of nothing, write 'bust' for the busts"
        if marks_busts:
            taken = "a bank of nothing wherever the rules allowed one, since busts are written 'bust'"
        log.notes.append(Note(f"A 0 with no {self.words.draws} ({some_rows(zeros)}) was taken as {taken}."))

    def _caveats(self, turns: Sequence[Turn], replays: Sequence[Replayed]) -> list[str]:
        caveats = []
        if any(each.problems and each.unchecked for each in replays):
            unknown = "pot and scores" if self.game.has_pot else "scores"
            caveats.append(
                f"After a game's first misplay its {unknown} are unknown, so a later turn is named only if it "
                "would be wrong whatever they were."
            )
        if not all(turn.written.draws for turn in turns):
            caveats.append(
                f"Turns with no {self.words.draws} are checked for their order, and for whether a turn can end so."
            )
        return caveats

    def _evidence(self, turns: Sequence[Turn]) -> str:
        """What settles the number of players. Draws that empty one pot may empty a larger one too."""
        if not self.game.has_pot or self.game.table.pot or self.game.table.refill != "never":
            return "from the names"
        if any(turn.written.banked is not None for turn in turns):
            return f"from the names and the {self.words.score} paid out"
        return f"as the best fit to the names and the {self.words.draws}"

    def _doubts(self, replays: Sequence[Replayed]) -> list[Note]:
        """What the log leaves open."""
        advice = f"Write each turn's {self.words.draws} and what it banked."
        doubts = []
        if any(each.unchecked and not each.problems for each in replays):
            doubts.append("Some games can have gone too many ways to be checked to their end, and count as unfinished.")
        if any(each.sound and not each.winner for each in replays):
            doubts.append("Some games can have gone several ways, so their winners are not told, nor the seats' wins.")
        if any(each.sound and ("bust_rate", None) not in each.figures for each in replays):
            doubts.append("Some amounts may be banks or what a bust kept, so busts are not compared with the model.")
        notes = [Note(f"{doubt} {advice}") for doubt in doubts]
        if not all(played.way.draws_are_sure for each in replays for played in each.moves):
            notes.append(
                Note(
                    f"Some turns' dice can be parted into {self.words.draws} in several ways, so their number and the "
                    "players' choices are a guess. Write each throw together, as 115 26, or put / between throws."
                )
            )
        return notes
