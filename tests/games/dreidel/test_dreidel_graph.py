"""The dreidel's turn is explored by compiled code. It must be the graph that the engine's own explorer makes."""

import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dreidel_sim as ds
from dreidel_sim._games.dreidel import rules, turn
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


@pytest.fixture
def edit_rules(monkeypatch):
    """Make an edit to rules.py. The explorer then runs as plain Python, since it is compiled with the old rules."""

    def edit(old, new):
        source, edited = Path(rules.__file__).read_text(), {}
        assert source.count(old) == 1
        exec(source.replace(old, new), edited)
        edited["Turn"] = rules.Turn
        for name in ("spin", "kept_in_a_bust"):
            written = getattr(rules, name)
            for module in [each for home, each in sys.modules.items() if home.startswith(rules.__package__)]:
                if getattr(module, name, None) is written:
                    monkeypatch.setattr(module, name, edited[name])
            monkeypatch.setattr(turn, f"_compiled_{name}", edited[name])
        for name in ("_explore", "_write_node"):
            monkeypatch.setattr(turn, name, getattr(turn, name).py_func)

    turn.dreidel_rules.cache_clear()
    yield edit
    turn.dreidel_rules.cache_clear()


def problems(game, row, tmp_path):
    (tmp_path / "log.csv").write_text(f"game,player,spins,banked\n1,A,{row}\n1,B,NNN,0\n")
    return ds.playtest(game, tmp_path / "log.csv").problems.query("row == 2").to_dict("records")


def test_a_bust_that_keeps_half_is_followed_everywhere(edit_rules, tmp_path):
    edit_rules("    return 0\n", "    return turn.winnings // 2\n")
    game = ds.DreidelTurn(pot=20, bust_at=1, set_size=4, faces="0/0/1/1")
    kept = sum(0.5 ** (heys + 1) * (max(0, heys - 1) // 2) for heys in range(4)) + 4 * 0.5**4

    assert ds.solve(game, "threshold:0").estimate("banked").value == pytest.approx(kept)
    assert ds.simulate(game, "threshold:0", n=100_000, seed=1).estimate("banked").value == pytest.approx(kept, abs=0.02)
    assert list(game.bind("greedy").play(None, "HHHS"))[-1].banked == 1
    assert ds.advise(game, winnings=8, pot=12).details["choices"][1]["expected_gelt"] > 3
    assert not problems(ds.Dreidel(players=2, laps=1, bust_at=1), "HGGS,1", tmp_path)


def test_a_bust_only_past_the_pile_is_followed_everywhere(edit_rules, tmp_path):
    def figures(bust_at):
        game = ds.Dreidel(players=2, ante=3, laps=1, reclaim="never", bust_at=bust_at)
        return (
            ds.solve(game).metrics["value"].tolist(),
            ds.advise(game).details["stop_card"],
            ds.advise(game, winnings=1, aside=3, pot=2).details["choices"],
            [move.outcome for move in game.turn().bind("greedy").play(None, "SSS")],
            problems(game, "SSS HNN,1", tmp_path),
        )

    with_four = figures(4)
    edit_rules("aside >= bust_at", "aside > bust_at")
    turn.dreidel_rules.cache_clear()
    assert figures(3) == with_four
