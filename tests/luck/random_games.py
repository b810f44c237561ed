"""Random turns and random tables for the property tests, and a plain solver for such a turn."""

from collections import defaultdict
from typing import NamedTuple

from hypothesis import strategies as st

import dreidel_sim as ds

MOST = 9  # winnings


class Spot(NamedTuple):
    winnings: int = 0
    place: str = "a"


PLACES = "abc"
_picks = st.one_of(
    st.tuples(st.sampled_from(["turn", "turn", "again"]), st.integers(-2, 3), st.sampled_from(PLACES)),
    st.tuples(st.sampled_from(["bank", "bust"]), st.integers(0, 2), st.none()),
)
_faces = st.lists(st.tuples(st.integers(0, 4), st.lists(_picks, min_size=1, max_size=3)), min_size=1, max_size=3)


def _returned(turn, kind, amount, place):
    if kind == "bank":
        return ds.Bank(turn.winnings + amount)
    if kind == "bust":
        return ds.Bust(keep=turn.winnings * amount // 4)
    after = Spot(min(MOST, max(0, turn.winnings + amount)), place)
    return after if kind == "turn" else ds.Again(after)


class RandomTurn:
    """Each place has a weighted die, and each face its picks. One face always busts, and one always gains."""

    def __init__(self, faces, keeps):
        usual = [(1, [("bust", keeps, None)]), (2, [("turn", 1, "b")])]
        self.faces = {place: [*own, *usual] for place, own in zip(PLACES, faces, strict=True)}

    def __repr__(self):
        return f"RandomTurn({self.faces})"

    def game(self, **table):
        def wander(turn: Spot, dice):
            weights, faces = zip(*self.faces[turn.place], strict=True)
            picks = [_returned(turn, *pick) for pick in dice.roll(faces, weights)]
            return picks if len(picks) > 1 else picks[0]

        return ds.push_your_luck(**table)(wander)

    def rolls(self, turn):
        """The chance of each face, and the picks that it gives."""
        total = sum(weight for weight, _ in self.faces[turn.place])
        for weight, picks in self.faces[turn.place]:
            if weight:
                yield weight / total, [_returned(turn, *pick) for pick in picks]


random_turns = st.builds(RandomTurn, st.tuples(_faces, _faces, _faces), st.integers(0, 2))


def _options(picks):
    """The endings as (banked, bust), the largest first, and the positions to go on from."""
    endings = [(pick.winnings, False) for pick in picks if isinstance(pick, Spot)]
    endings += [(pick.amount, False) for pick in picks if isinstance(pick, ds.Bank)]
    endings += [(pick.keep, True) for pick in picks if isinstance(pick, ds.Bust)]
    ways_on = [getattr(pick, "turn", pick) for pick in picks if isinstance(pick, Spot | ds.Again)]
    return sorted(endings, key=lambda ending: (-ending[0], ending[1])), ways_on


def best_values(turn):
    """What going on from each position banks on average with the best play, by value iteration."""
    spots = [Spot(winnings, place) for winnings in range(MOST + 1) for place in PLACES]
    rolls = {spot: [(chance, *_options(picks)) for chance, picks in turn.rolls(spot)] for spot in spots}
    values, change = dict.fromkeys(spots, 0.0), 1.0
    while change > 1e-14:
        before = dict(values)
        for spot in reversed(spots):
            values[spot] = sum(
                chance * max([*(banked for banked, _ in endings), *(values[way] for way in ways_on)])
                for chance, endings, ways_on in rolls[spot]
            )
        change = max(values[spot] - before[spot] for spot in spots)
    return values


def follow(turn, chance_of_banking):
    """The chance of each (banked, bust, rolls), path by path, for a player who is asked about their winnings."""
    values, ended, going, rolls = best_values(turn), defaultdict(float), {Spot(): 1.0}, 0
    while sum(going.values()) > 1e-12:
        rolls += 1
        later = defaultdict(float)
        for spot, mass in going.items():
            for chance, picks in turn.rolls(spot):
                endings, ways_on = _options(picks)
                best = max((values[way] for way in ways_on), default=-1)
                offered = [pick.winnings for pick in picks if isinstance(pick, Spot)]
                banks = chance_of_banking(max(offered)) if offered else bool(endings) and endings[0][0] > best - 1e-10
                if banks:
                    ended[*endings[0], rolls] += mass * chance * banks
                if banks < 1:
                    later[next(way for way in ways_on if values[way] > best - 1e-10)] += mass * chance * (1 - banks)
        going = later
    return ended


class Grab(NamedTuple):
    pot: int
    winnings: int = 0


class Points(NamedTuple):
    winnings: int = 0


def _roll(turn, dice):
    roll = dice.roll(3)
    if roll == 1:
        return ds.Bust(keep=turn.winnings // 3)
    return turn._replace(winnings=turn.winnings + roll - 1) if turn.winnings < 3 else ds.Bank(turn.winnings + 1)


def grab(turn: Grab, dice):
    """It leaves `pot` as it found it, so a trace shows the table's. It can pay more than the pot holds."""
    return _roll(turn, dice)


def gather(turn: Points, dice):
    return _roll(turn, dice)


class Heir(NamedTuple):
    pot: int
    score: int
    winnings: int = 0
    warned: bool = False
    heirloom: int = 0


def inherit(turn: Heir, dice):
    """Every second bust of a player costs a point. Every bust turns the heirloom over, which adds 1 to a full turn."""
    after = _roll(turn, dice)
    if isinstance(after, ds.Bust):
        return ds.Bust(-1 if turn.warned and turn.score >= 0 else 0, warned=not turn.warned, heirloom=1 - turn.heirloom)
    return ds.Bank(after.amount + turn.heirloom) if isinstance(after, ds.Bank) else after


class Rival(NamedTuple):
    lead: int
    round: int
    winnings: int = 0


def chase(turn: Rival, dice):
    """A bust costs the leader a point, and in later rounds it pays one to whoever trails."""
    after = _roll(turn, dice)
    if isinstance(after, ds.Bust):
        return ds.Bust(-1 if turn.lead > 0 else int(turn.lead < 0 and turn.round > 1))
    return after


def steals(table, result):
    """A bust hands what it lost to the next seat, which may leave a score below 0."""
    scores = list(table.scores)
    scores[result.player] -= result.lost
    scores[(result.player + 1) % len(scores)] += result.lost
    return table._replace(scores=scores, over=max(scores) - min(scores) > 6)


def plays_again(table, result):
    """The best result earns another turn, and a bust reverses those who wait."""
    if result.banked >= 4:
        return table._replace(queue=(result.player, *table.queue), over=table.scores[result.player] > 9)
    return table._replace(queue=reversed(table.queue)) if result.bust else table


def feeds_the_pot(table, result):
    return table._replace(pot=min(table.pot + result.lost, 7)) if table.pot else table


def cuts_laps_short(table, result):
    return table._replace(queue=() if result.bust else table.queue, over=table.lap + table.round > 4)


TABLE_RULES = [steals, plays_again, feeds_the_pot, cuts_laps_short]


def watchful(turn):
    return turn.winnings + turn.lap > 4 or (turn.lead > 0 and turn.round > 1)


def moody(turn):
    return 0.25 if turn.score % 2 else 0.75


STRATEGIES = ["threshold:2", "greedy", "wavering:2", "best-ev", "chaser:1", watchful, moody]


@st.composite
def random_tables(draw, most_players=3, most_rounds=2, table_rules=(None, None, None, *TABLE_RULES)):
    """A small game under any of the table's options."""
    players, has_pot = draw(st.integers(2, most_players)), draw(st.sampled_from([True, True, False]))
    rules = {
        "players": players,
        "rounds": draw(st.sampled_from([*range(1, most_rounds + 1), "players"])),
        "starter": draw(st.sampled_from(["same", "rotate", "random", "loser"])),
        "order": draw(st.sampled_from(["around", "snake", "leader-first"])),
        "laps": draw(st.sampled_from([None, 1, 2])),
        "target": draw(st.sampled_from([None, 4, 7])),
        "equal_turns": draw(st.booleans()),
        "limit": draw(st.sampled_from(["auto", "auto", 2])),
        "last_turn": draw(st.booleans()),
        "head_start": draw(st.none() | st.lists(st.integers(0, 3), min_size=players, max_size=players)),
        "after_turn": draw(st.sampled_from(table_rules)),
    }
    if has_pot:
        ante, purses = draw(st.integers(1, 2)), draw(st.sampled_from([None, 1, 2]))
        rules["ante"], rules["purse"] = ante, purses and purses * ante
        rules["stakes"] = "ante" if purses else draw(st.sampled_from(["ante", "seeded"]))
        rules["pot"] = draw(st.sampled_from(["auto", 3, 5]))
        rules["refill"] = draw(st.sampled_from(["never", "never", "empty", "turn"]))
    if rules.get("refill") != "never" and not rules["laps"] and not rules["target"]:
        rules["laps"] = 2
    rules["last_turn"] &= bool(rules["target"]) and not rules["equal_turns"]
    turn = draw(st.sampled_from([grab, grab, inherit] if has_pot else [gather, chase]))
    if turn is inherit:
        rules |= {"player_keeps": ("warned",), "table_keeps": ("heirloom",)}
    return ds.push_your_luck(**rules)(turn)


def lineups(game, strategies=STRATEGIES):
    return st.lists(st.sampled_from(strategies), min_size=1, max_size=game.seats)
