"""The dreidel's turn is explored by compiled code. It must be the graph that the engine's own explorer makes."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

import dreidel_sim as ds
from dreidel_sim._luck.turn.explorer import TurnRules


def moves_of(graph):
    """Each node by what it stands for, with where it leads: in order for a choice, and by chance for a position."""
    chain, nodes = graph.chain, range(graph.size)

    def name(node):
        if graph.arrays.ending_of[node] >= 0:
            return graph.ending(graph.arrays.ending_of[node])
        return "choice" if graph.arrays.choice_of[node] >= 0 else "position", graph.position_at(node)

    names, moves = list(map(name, nodes)), {}
    for node in nodes:
        targets = [names[target] for target in chain.targets[chain.first[node] : chain.first[node + 1]]]
        choice = graph.arrays.choice_of[node]
        if choice >= 0:
            moves[names[node]] = (graph.winnings[choice], targets)
            continue
        chances = Counter()
        for target, chance in zip(targets, graph.chances[chain.weights_at[node] :], strict=False):
            chances[target] += chance
        moves[names[node]] = {target: round(chance, 11) for target, chance in chances.items()}
    assert len(moves) == graph.size
    return names[0], moves


@settings(max_examples=40)
@given(
    st.builds(
        ds.DreidelTurn,
        pot=st.integers(1, 9),
        limit=st.none() | st.integers(1, 6),
        set_size=st.integers(1, 6),
        bust_at=st.integers(1, 6),
        reclaim=st.sampled_from(["empty", "one", "shortfall", "never"]),
        faces=st.sampled_from(["1/1/1/1", "302/109/255/134", "0/1/2/1", "1/0/1/1", "1/1/1/0"]),
    )
)
def test_the_compiled_graph_is_the_explored_one(game):
    compiled = game.turn_rules
    explored = TurnRules(compiled.function, compiled.words)
    assert moves_of(compiled.graph(compiled.opening(game.pot))) == moves_of(explored.graph(compiled.opening(game.pot)))
