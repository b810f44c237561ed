"""The review of each game: its chart of chances, the parts of luck and choice, and the costliest choice in words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import SeedSequence

from ..._core.statistics import Histogram
from ..._core.strategies import read_strategy
from ..._core.tension import SETTLED
from ..._output.charts import Lines, Point, Span
from ..._output.errors import InputError
from ..._output.progress import progress
from ..._output.tables import Row
from ..._output.words import capital, listing, many
from ..._playtest.findings import Listing, Part, Request, Shown
from ..._playtest.games_played import Review, Tension
from ..._playtest.misplays import Replayed
from ..base import TableGameRules
from ..match import GameMatch
from ..turn.function import Offer
from ..turn.positions import SEEN_FIELDS
from .chances import Course, Effect, courses, sampled_courses
from .replay import Played

MOST_GAMES = 40  # that are reviewed
_SAMPLE = 10_000  # turns, of one that is too large to explore
_WORTH_TELLING = 0.005  # a loss that rounds to a point
_COLUMNS = ("game", "player", "seat", "bot", "score", "start", "luck", "choice", "others_choice", "result")
_CHANCE_COLUMNS = ("game", "turn", "player", "seat", "chance", "low", "high")


def review(replays: Sequence[Replayed], request: Request, fitted: str) -> Review:
    """`fitted` is the strategy that stands for the people."""
    finished = [each for each in replays if each.sound and each.scores]
    by_rules: dict[int, list[Replayed]] = defaultdict(list)
    for each in finished[:MOST_GAMES]:
        by_rules[id(each.game)].append(each)
    found: dict[str, Course] = {}
    details, play = [], ""
    with progress("Reviewing the games", len(by_rules) or None, "tables") as advance:
        for games in by_rules.values():
            try:
                own, play = _courses(games, request, fitted)
                found |= dict(zip([each.name for each in games], own, strict=True))
            except InputError as refusal:
                details.append(f"The players' chances cannot be worked out. {refusal}")
            advance(1)
    reviews = [_Game(each, found[each.name]) for each in finished if each.name in found]
    details = list(dict.fromkeys(details))
    if not reviews:
        return Review(details=details)

    details += _method(reviews, play)
    if len(finished) > MOST_GAMES:
        details.append(f"The first {MOST_GAMES} finished games are reviewed, of {len(finished):,}.")
    rows = [row for each in reviews for row in each.rows]
    chances = [row for each in reviews for row in each.chance_rows()]
    return Review(
        tension={each.replayed.name: each.tension() for each in reviews},
        details=details,
        listings=[Listing("review", _COLUMNS, rows, {}), Listing("chances", _CHANCE_COLUMNS, chances, {})],
        parts=[each.part(f"game_{number}") for number, each in enumerate(reviews, 1)],
    )


def _courses(games: Sequence[Replayed], request: Request, fitted: str) -> tuple[list[Course], str]:
    """And how everyone is taken to play on."""
    game, start, turns = games[0].game, games[0].moves[0].start, [each.moves for each in games]
    assert isinstance(game, TableGameRules)
    if start.graph() is None:
        if game.has_pot or not game.referee.foresees_all:
            raise InputError("The turn is too large to explore.")
        alone = game.turn().bind(fitted)
        amounts = alone.evidence(alone.run_block(SeedSequence(request.seed), _SAMPLE, np.zeros(1, int)), _SAMPLE)
        banked = amounts["banked", None]
        assert isinstance(banked, Histogram)
        play = f"played on like one who {read_strategy(game.roles()[0], alone.strategies[0]).wording}"
        return sampled_courses(game.referee, banked.counts, turns, request.seed), play

    # People look at the scores, so the chances are those of players who do too, where those are quick to learn.
    strategies, play = ["sharp:quick"], "played on for the win"
    if request.strategies:
        strategies, play = request.strategies[: game.seats], "played on with the strategies given"
    elif game.after_turn or game.has_large_turn:
        strategies, play = ["best-ev"], "played that turn for the win, and later ones by the stop card"
    match = game.bind(strategies)
    assert isinstance(match, GameMatch)
    if match.lineup.referee.turn is not start.check.rules:  # a player who picks has graphs of their own
        raise InputError("Leave out the strategy that picks, and they can.")
    return courses(match.lineup, turns, request.seed, looks_ahead=not request.strategies), play


def _method(reviews: Sequence["_Game"], play: str) -> list[str]:
    margin = max(float(each.course.margins.max()) for each in reviews)
    sureness = f"They are simulated, and good to about {many(max(1, round(100 * margin)), 'point')}." if margin else ""
    details = [
        f"A player's chance is how often they would win from there, if all {play}. {sureness}".strip(),
        f"A game is settled while someone's chance is {SETTLED:.0%} or more.",
    ]
    if any(each.course.effects is not None for each in reviews):
        details.append(
            "A choice costs the points of chance that the best option for the win would have kept, whatever fell next. "
            "Luck is all the rest of the way from a player's chance at the start to the result."
        )
    if any(each.course.effects is None for each in reviews):
        details.append(
            f"Luck cannot be told from choice unless every turn's {reviews[0].words.draws} are written down, and the "
            "turn is small enough to explore."
        )
    return details


class _Game:
    def __init__(self, replayed: Replayed, course: Course) -> None:
        assert isinstance(replayed.game, TableGameRules)
        self.replayed, self.course, self.words = replayed, course, replayed.game.words
        self.turns: Sequence[Played] = replayed.moves
        self.names = [replayed.seat_name(seat) for seat in range(replayed.game.seats)]
        self.rows = list(map(self._row, range(len(self.names))))

    def _seat(self, effect: Effect) -> int:
        seat = self.turns[effect.turn].table.seat
        assert seat is not None
        return seat

    def _row(self, seat: int) -> Row:
        start, result = self.course.chances[[0, -1], seat].tolist()
        is_bot = any(played.entry.bot for played in self.turns if played.table.seat == seat)
        row: dict[str, Any] = dict.fromkeys(_COLUMNS)
        row.update(game=self.replayed.name, player=self.names[seat], seat=seat + 1, bot=is_bot)
        row.update(score=self.replayed.scores[seat], start=start, result=result)
        if self.course.effects is not None and not is_bot:
            own = 0.0 - sum(effect.loss(seat) for effect in self.course.effects if self._seat(effect) == seat)
            others = 0.0 - sum(effect.loss(seat) for effect in self.course.effects if self._seat(effect) != seat)
            row.update(luck=result - start - own - others, choice=own, others_choice=others)
        return row

    def _span(self, turn: int, seat: int) -> Span:
        chance, margin = float(self.course.chances[turn, seat]), float(self.course.margins[turn, seat])
        return Span(chance, max(0.0, chance - margin), min(1.0, chance + margin))

    def chance_rows(self) -> list[Row]:
        return [
            dict(zip(_CHANCE_COLUMNS, (self.replayed.name, turn, name, seat + 1, *self._span(turn, seat)), strict=True))
            for turn in range(len(self.course.chances))
            for seat, name in enumerate(self.names)
        ]

    def tension(self) -> Tension:
        is_settled = self.course.chances[:-1].max(axis=1) >= SETTLED - 1e-9
        return Tension(int(is_settled.sum()), bool(is_settled[-1]))

    def _costliest(self) -> Effect | None:
        """Of the people's choices, among those whose cost is more than the error in the chances."""
        theirs = [effect for effect in self.course.effects or () if not self.turns[effect.turn].entry.bot]
        sure = [effect for effect in theirs if effect.loss(self._seat(effect)) > max(_WORTH_TELLING, effect.margin)]
        return max(sure, key=lambda effect: effect.loss(self._seat(effect)), default=None)

    def part(self, name: str) -> Part:
        costliest, picks = self._costliest(), []
        sentences = [self._result()]
        if costliest:
            sentences.append(self._in_words(costliest))
            chance = float(costliest.taken[self._seat(costliest)])
            picks.append(Point(costliest.turn + 0.5, Span.at(chance), "after the costliest choice"))
        elif self.course.effects is not None and not all(row["bot"] for row in self.rows):
            sentences.append("No person's choice cost enough to notice.")
        points = [
            Point(row["turn"], Span(row["chance"], row["low"], row["high"]), row["player"])
            for row in self.chance_rows()
        ]
        title = f"Game {self.replayed.name}"
        chart = Lines(
            f"{title}: each player's chance", "Turns played", "Chance to win", points, percent=True, picks=picks
        )
        shown: Shown = {
            "Player": lambda row: (
                f"{row['player']} (bot)" if row["bot"] and "bot" not in row["player"].lower() else row["player"]
            ),
            "Score": lambda row: f"{row['score']:,}",
            "Chance at the start": lambda row: f"{row['start']:.0%}",
            "Luck": partial(_points, "luck"),
            "Own choices": partial(_points, "choice"),
            "Others' choices": partial(_points, "others_choice"),
        }
        caption = "" if self.course.effects is None else "What moved each player's chance, in points"
        table = Listing(name, _COLUMNS, self.rows, shown, caption)
        return Part(question=title, answer=" ".join(sentences), listings=[table], panels=[chart])

    def _amount(self, amount: int) -> str:
        return f"{amount:,} {self.words.score.removesuffix('s') if amount == 1 else self.words.score}"

    def _result(self) -> str:
        winners = [row for row in self.rows if row["result"]]
        score = self._amount(winners[0]["score"])
        if len(winners) > 1:
            return f"{capital(listing(row['player'] for row in winners))} shared the win with {score}."
        (winner,) = winners
        seat = winner["seat"] - 1
        lowest = int(np.argmin(self.course.chances[:, seat]))
        chance = self.course.chances[lowest, seat]
        comeback = (
            f", from a chance of {max(chance, 0.01):.0%} after turn {lowest}" if chance < winner["start"] / 2 else ""
        )
        return f"{winner['player']} won with {score}{comeback}."

    def _in_words(self, effect: Effect) -> str:
        played, seat, offer = self.turns[effect.turn], self._seat(effect), effect.choice.offer
        assert offer
        lead = played.table.lead
        standing = f"{abs(lead):,} {'ahead' if lead > 0 else 'behind'}" if lead else "level with the best of the others"
        chose, better = (self._option(played, offer, option) for option in (effect.choice.option, effect.best_option))
        if not effect.choice.banks and effect.best_option >= len(offer.endings):
            better += " instead"
        elif effect.choice.banks and len(offer.ways_on) == len(offer.endings) == 1:
            chose, better = f"{chose}{self._fields(played, offer.ways_on[0])}", f"{self.words.draw} on"
        return (
            f"The costliest choice was in turn {effect.turn + 1} (row {played.entry.row}), which {played.entry.player} "
            f"began {standing}. {played.entry.player} chose to {chose}, for a chance of {effect.taken[seat]:.0%}. "
            f"To {better} would have given {effect.best[seat]:.0%}."
        )

    def _option(self, played: Played, offer: Offer, option: int) -> str:
        if option < len(offer.endings):
            ending = offer.endings[option]
            return "take the bust" if ending.bust else f"bank {self._amount(ending.banked)}"
        position = offer.ways_on[option - len(offer.endings)]
        return f"{self.words.draw} on with {self._amount(position.winnings)}{self._fields(played, position)}"

    @staticmethod
    def _fields(played: Played, position: Any) -> str:
        """What else has changed since the turn began, as ` (pot 9, aside 2)`."""
        changed = [
            f"{name.replace('_', ' ')} {('no', 'yes')[value] if isinstance(value, bool) else value}"
            for name, value, before in zip(position._fields, position, played.start.position, strict=True)
            if name not in ("winnings", *SEEN_FIELDS) and value != before and len(str(value)) <= 20
        ]
        return f" ({', '.join(changed)})" if changed else ""


def _points(column: str, row: Row) -> str | None:
    return None if row[column] is None else f"{round(100 * row[column]):+d}".replace("+0", "0")
