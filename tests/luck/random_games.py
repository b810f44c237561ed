"""Random turns and random tables for the property tests, and a plain solver for such a turn."""

from collections import defaultdict
from typing import NamedTuple

from hypothesis import strategies as st

import dreidel_sim as ds

LEAST, MOST = -2, 7  # winnings


class Spot(NamedTuple):
    winnings: int = 0
    place: object = 1
    token: bool = True
    lead: int = 0


class Gem(NamedTuple):
    value: object


# Python calls the first two equal, and the last two. Each has a die of its own.
PLACES = (1, True, (Gem(1),), ((1.0,),))
_DIE_AT = {repr(place): die for die, place in enumerate(PLACES)}
_picks = st.one_of(
    st.tuples(st.sampled_from(["turn", "turn", "again", "spend"]), st.integers(-3, 3), st.sampled_from(PLACES)),
    st.tuples(st.sampled_from(["bank", "bust", "fine"]), st.integers(-1, 2), st.none()),
)
_faces = st.lists(st.tuples(st.integers(0, 4), st.lists(_picks, min_size=1, max_size=3)), min_size=1, max_size=3)


def _returned(turn, kind, amount, place):
    if kind == "bank":
        return ds.Bank(turn.winnings + amount)
    if kind == "bust":
        return ds.Bust(keep=turn.winnings * amount // 4)
    if kind == "fine":  # whoever leads pays it, and gets the token back
        return ds.Bust(keep=-abs(amount) * (turn.lead > 0), token=True)
    if kind == "spend" and turn.token:
        turn, amount = turn._replace(token=False), 3
    after = turn._replace(winnings=min(MOST, max(LEAST, turn.winnings + amount)), place=place)
    return ds.Again(after) if kind == "again" else after


class RandomTurn:
    """Each place has a weighted die, and each face its picks. One face always busts, and one always gains."""

    def __init__(self, faces, keeps, owner):
        usual = [(1, [("bust", keeps, None)]), (2, [("turn", 1, True)])]
        self.faces, self.owner = [[*own, *usual] for own in faces], owner

    def __repr__(self):
        return f"RandomTurn({self.faces}, {self.owner})"

    def game(self, **table):
        def wander(turn: Spot, dice):
            weights, faces = zip(*self.faces[_DIE_AT[repr(turn.place)]], strict=True)
            picks = [_returned(turn, *pick) for pick in dice.roll(faces, weights)]
            return picks if len(picks) > 1 else picks[0]

        return ds.push_your_luck(**table, **{self.owner: ("token",)})(wander)

    def rolls(self, turn):
        """The chance of each face, and the picks that it gives."""
        faces = self.faces[_DIE_AT[repr(turn.place)]]
        total = sum(weight for weight, _ in faces)
        return [(weight / total, [_returned(turn, *pick) for pick in picks]) for weight, picks in faces if weight]


random_turns = st.builds(
    RandomTurn, st.tuples(*[_faces] * len(PLACES)), st.integers(0, 2), st.sampled_from(["player_keeps", "table_keeps"])
)


def _options(picks, limit):
    """The endings as (banked, bust), the largest first, and the positions to go on from."""
    endings = [(pick.winnings, False) for pick in picks if isinstance(pick, Spot)]
    reaches_limit = limit is not None and any(banked >= limit for banked, _ in endings)
    endings += [(pick.amount, False) for pick in picks if isinstance(pick, ds.Bank)]
    endings += [(pick.keep, True) for pick in picks if isinstance(pick, ds.Bust)]
    ways_on = [getattr(pick, "turn", pick) for pick in picks if isinstance(pick, Spot | ds.Again)]
    return sorted(endings, key=lambda ending: (-ending[0], ending[1])), [] if reaches_limit else ways_on


def _rolls_by_spot(turn):
    """Every position that can arise, by its repr, which tells 1 from True."""
    rolls, waiting = {}, [Spot()]
    while waiting:
        spot = waiting.pop()
        if repr(spot) not in rolls:
            rolls[repr(spot)] = spot, turn.rolls(spot)
            waiting += [way for _, picks in rolls[repr(spot)][1] for way in _options(picks, None)[1]]
    return rolls


def best_values(turn, limit=None):
    """What going on from each position banks on average with the best play, by value iteration."""
    rolls = {}
    for name, (_, faces) in _rolls_by_spot(turn).items():
        options = [(chance, *_options(picks, limit)) for chance, picks in faces]
        rolls[name] = [(chance, ends[0][0] if ends else -99, list(map(repr, ways))) for chance, ends, ways in options]
    values, change = dict.fromkeys(rolls, 0.0), 1.0
    while change > 1e-13:
        before = dict(values)
        for name in reversed(rolls):
            values[name] = sum(chance * max([most, *map(values.get, ways)]) for chance, most, ways in rolls[name])
        change = max(abs(values[name] - before[name]) for name in rolls)
    return values


def _decide(spot, picks, values, chance_of_banking, limit, pick):
    """The chance of ending, that ending, and where the player goes on from otherwise."""
    endings, ways_on = _options(picks, limit)
    if pick and len(picks) > 1 and (ways_on or not _options(picks, None)[1]):
        picks = [pick(spot, picks)]
        endings, ways_on = _options(picks, limit)
    if not ways_on:
        return 1, endings[0], None
    best = max(values[repr(way)] for way in ways_on)
    offered = [each.winnings for each in picks if isinstance(each, Spot)]
    banks = chance_of_banking(max(offered)) if offered else bool(endings) and endings[0][0] > best - 1e-10
    return (
        banks,
        endings[0] if endings else None,
        repr(next(way for way in ways_on if values[repr(way)] > best - 1e-10)),
    )


def follow(turn, chance_of_banking, limit=None, pick=None):
    """The chance of each (banked, bust, rolls), path by path, for a player who is asked about their winnings."""
    values, ended, going, rolls = best_values(turn, limit), defaultdict(float), {repr(Spot()): 1.0}, 0
    moves = {
        name: [(chance, *_decide(spot, picks, values, chance_of_banking, limit, pick)) for chance, picks in faces]
        for name, (spot, faces) in _rolls_by_spot(turn).items()
    }
    while sum(going.values()) > 1e-12:
        rolls += 1
        later = defaultdict(float)
        for name, mass in going.items():
            for chance, banks, ending, way_on in moves[name]:
                if banks:
                    ended[*ending, rolls] += mass * chance * banks
                if banks < 1:
                    later[way_on] += mass * chance * (1 - banks)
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
