"""The dreidel's rules as a turn of the push-your-luck engine, explored by compiled code."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..._core.jit import Array, inner, lean, signed
from ..._luck.arrays import Numbering, number_rows
from ..._luck.turn.dice import Dice, chances_from
from ..._luck.turn.explorer import TurnRules
from ..._luck.turn.function import Again, Bank, Bust, Ending, Offer, Position, TurnFunction, Words
from ..._luck.turn.graph import CHOICE, ENDING, NO_CEILING, POSITION, Explored, Graph
from ..._output.errors import MAX_DRAWS, InputError
from .faces import read_faces
from .rules import BANKS, BUSTS, FACES, GIMEL, HEY, MAY_BANK, SPINS_AGAIN, Turn, kept_in_a_bust, spin

WORDS = Words("gelt", "spins")
_compiled_spin, _compiled_kept_in_a_bust = inner(spin), inner(kept_in_a_bust)


def dreidel(turn: Turn, dice: Dice, faces: Sequence[float], **rules: int) -> Turn | Again | Bank | Bust:
    after, verdict = spin(turn, FACES.index(dice.roll(FACES, faces)), **rules)
    if verdict == BUSTS:
        return Bust(kept_in_a_bust(after))
    if verdict == BANKS:
        return Bank(after.winnings)
    return Again(after) if verdict == SPINS_AGAIN else after


# A node is a row of these. An ending keeps only its winnings and whether it is a bust.
_KIND, _POT, _WINNINGS, _ASIDE, _SPUN, _IS_BUST = range(6)


@inner
def _write_node(row: Array, after: Turn, verdict: int, limit: int) -> None:
    """The node that a turn comes to with this verdict."""
    row[_POT] = row[_ASIDE] = row[_SPUN] = row[_IS_BUST] = 0
    if verdict == BUSTS:
        row[_KIND], row[_WINNINGS], row[_IS_BUST] = ENDING, _compiled_kept_in_a_bust(after), 1
    elif verdict == BANKS or (verdict == MAY_BANK and after.winnings >= limit):
        row[_KIND], row[_WINNINGS] = ENDING, after.winnings
    else:
        row[_KIND] = CHOICE if verdict == MAY_BANK else POSITION
        row[_POT], row[_WINNINGS], row[_ASIDE], row[_SPUN] = after


@lean
def _explore(
    chances: Array,
    rules: tuple[int, int, int, int],
    nodes: Array,
    keys: Array,
    slots: Array,
    columns: Array,
    rows: Array,
    row_keys: Array,
    first: Array,
    targets: Array,
    weights: Array,
) -> tuple[int, int]:
    """A breadth-first search, as the engine's explorer makes it. Returns the counts of nodes and of weights.

    `keys` and `row_keys` are `nodes` and `rows` as 64-bit integers. A count of 0 means that the arrays were too short.
    """
    set_size, bust_at, reclaim, limit = rules
    node, count, weight = 0, signed(1), 0
    while node < count:
        if count + len(FACES) > len(nodes):
            return 0, 0
        turn = Turn(
            signed(nodes[node, _POT]),
            signed(nodes[node, _WINNINGS]),
            signed(nodes[node, _ASIDE]),
            signed(nodes[node, _SPUN]),
        )
        moves = 0
        if nodes[node, _KIND] == CHOICE:
            _write_node(rows[0], turn, signed(BANKS), limit)
            _write_node(rows[1], turn, signed(SPINS_AGAIN), limit)
            moves = 2
        elif nodes[node, _KIND] == POSITION:
            for face in range(len(FACES)):
                if chances[face] > 0:
                    after, verdict = _compiled_spin(turn, face, set_size, bust_at, reclaim)
                    _write_node(rows[moves], after, verdict, limit)
                    weights[weight] = chances[face]
                    moves, weight = moves + 1, weight + 1
        count = number_rows(keys, slots, count, row_keys[:moves], columns, targets[first[node] :], signed(1))
        first[node + 1] = first[node] + moves
        node += 1
    return count, weight


class DreidelRules(TurnRules):
    max_nodes = 8_000_000

    def _explore(self, opening: Position) -> Graph:
        options = self.function.options
        chances = np.array(chances_from(tuple(options["faces"])))
        if chances[GIMEL] + chances[HEY] < 1 / MAX_DRAWS:
            raise InputError(
                "This dreidel pays less than once in a million spins, so play is endless in practice. "
                "Give Gimel or Hey more weight in faces."
            )
        rules = (options["set_size"], options["bust_at"], options["reclaim"], self.function.limit or NO_CEILING)
        room, count = (opening.pot + 4) * (options["bust_at"] * (options["set_size"] + 1) + 1), 0
        while not count:
            numbering, rows = Numbering(range(3), room), np.zeros((len(FACES), 6), np.int32)
            rows[0, :_IS_BUST] = POSITION, *opening
            numbering.add(rows[:1].view(np.uint64))
            nodes, room = numbering.keys.view(np.int32), 2 * len(numbering.keys)
            first, targets, weights = np.zeros(room, np.int32), np.empty(2 * room, np.int32), np.empty(2 * room)
            count, weight_count = _explore(
                chances,
                rules,
                nodes,
                numbering.keys,
                numbering.slots,
                numbering.columns,
                rows,
                rows.view(np.uint64),
                first,
                targets,
                weights,
            )
        nodes = nodes[:count].copy()
        kinds = nodes[:, _KIND]
        ended = nodes[kinds == ENDING]
        endings = np.zeros((len(ended), len(Ending._fields)), np.int32)
        endings[:, :2] = ended[:, [_WINNINGS, _IS_BUST]]
        explored = Explored(
            kinds,
            first[: count + 1],
            targets[: first[count]],
            weights[:weight_count].copy(),
            nodes[kinds == CHOICE, _WINNINGS],
            endings,
            position_at=lambda node: Turn(*nodes[node, _POT:_IS_BUST].tolist()),
        )
        return Graph(explored, opening, self.function)

    def read_draws(self, text: str) -> list[str]:
        return [FACES[face] for face in read_faces(text)]

    def shown(self, before: Position, drawn: list[Any], offer: Offer, option: int) -> dict[str, Any]:
        """The piles as the spin leaves them, also when it ends the turn."""
        rules = {name: value for name, value in self.function.options.items() if name != "faces"}
        after, _ = spin(before, FACES.index(drawn[0]), **rules)
        return {"winnings": after.winnings, "aside": after.aside, "pot": after.pot}


@lru_cache(maxsize=8)
def dreidel_rules(set_size: int, bust_at: int, reclaim: int, faces: tuple[float, ...], limit: int | None) -> TurnRules:
    options = {"set_size": set_size, "bust_at": bust_at, "reclaim": reclaim, "faces": faces}
    return DreidelRules(TurnFunction(dreidel, Turn, options, limit, counts_lost=False), WORDS)
