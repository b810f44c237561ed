"""The kernels and the readable rules, fed the same draws."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dreidel_sim as ds
from dreidel_sim._core.streams import below, new_stream
from dreidel_sim._games.dreidel import turn_kernel
from dreidel_sim._games.dreidel.play import play_game, play_turn

HALT = np.zeros(1, np.int64)
turn_rules = st.fixed_dictionaries(
    {
        "set_size": st.integers(1, 6),
        "bust_at": st.integers(1, 6),
        "reclaim": st.sampled_from(["empty", "one", "shortfall", "never"]),
        "faces": st.sampled_from(["1/1/1/1", "2/2/2/2", "302/109/255/134", "0/1/2/1", "1/1/1/0"]),
    }
)


def deal_set(spinner, stream, turns):
    """One set, or one stride, for each of so many turns, drawn as the kernel draws them."""
    batch, faces = turn_kernel.new_batch(turns), [[] for _ in range(turns)]
    together = spinner.stride or 1
    for _ in range(1 if spinner.stride else spinner.set_size):
        turn_kernel.deal(spinner, stream, batch, turns, together)
        for own, bits in zip(faces, batch.faces.view(np.uint16).tolist(), strict=False):
            own += [(bits >> 2 * spin) & 3 for spin in range(together)]
    return faces


@given(
    turn_rules,
    st.integers(1, 40),
    st.sampled_from(["threshold:5", "threshold:6/4/0", "greedy", "best-ev"]),
    st.integers(0, 999),
)
def test_a_batch_of_turns(rules, pot, strategy, seed):
    game, size = ds.DreidelTurn(pot=pot, **rules), 70
    match, batch = game.bind(strategy), turn_kernel.new_batch(size)
    batch.turns[turn_kernel.POT] = pot
    assert turn_kernel.play_turns(match.spinner, 0, new_stream(np.random.SeedSequence(seed)), batch, size, HALT)

    stream, faces, played = new_stream(np.random.SeedSequence(seed)), [[] for _ in range(size)], {}
    live = range(size)
    while live:
        for slot, dealt in zip(live, deal_set(match.spinner, stream, len(live)), strict=True):
            faces[slot] += dealt
            played[slot] = list(play_turn(game, pot, match.seats[0], iter(faces[slot])))
        live = [slot for slot in live if not played[slot][-1].over]
    for slot, end in enumerate(batch.ends.tolist()):
        last = played[slot][-1]
        assert end & turn_kernel.ROW_MASK == (0 if last.outcome == "bust" else last.banked + 1)
        assert end >> turn_kernel.SPINS_BIT & turn_kernel.SPINS_MASK == len(played[slot])


@pytest.mark.parametrize(
    ("pot", "faces", "strategy"),
    [(20, "1/1/1/1", "threshold:5"), (260, "0/9/1/0", "threshold:126"), (9, "90/1/1/1", "greedy")],
    ids=["all small", "some large results", "some long turns"],
)
def test_every_turn_is_counted_once(pot, faces, strategy):
    spinner, seed = ds.DreidelTurn(pot=pot, faces=faces, set_size=1).bind(strategy).spinner, np.random.SeedSequence(1)
    batch, results = turn_kernel.new_batch(3), np.zeros(pot + 2, np.int64)
    batch.turns[turn_kernel.POT] = pot
    lengths = turn_kernel.simulate_turns(spinner, new_stream(seed), batch, 902, HALT, results)

    stream, ends = new_stream(seed), []
    for count in [3] * 300 + [2]:
        turn_kernel.play_turns(spinner, 0, stream, batch, count, HALT)
        ends += batch.ends[:count].tolist()
    spins = np.array(ends) >> turn_kernel.SPINS_BIT & turn_kernel.SPINS_MASK
    assert results.tolist() == np.bincount(np.array(ends) & turn_kernel.ROW_MASK, minlength=len(results)).tolist()
    assert lengths.tolist() == np.bincount(spins, minlength=len(lengths)).tolist()


@st.composite
def matches(draw):
    players, ante, rounds = draw(st.integers(2, 5)), draw(st.integers(1, 4)), draw(st.sampled_from([1, 1, 2, 5]))
    purse = draw(st.sampled_from([None, ante, 2 * ante]))
    game = ds.Dreidel(
        players=players,
        ante=ante,
        rounds=rounds,
        purse=purse,
        stakes="ante" if purse else draw(st.sampled_from(["ante", "seeded"])),
        starter=draw(st.sampled_from(["same", "rotate", "random"])),
        head_start=draw(st.lists(st.integers(0, 4), min_size=players, max_size=players)),
        **draw(turn_rules),
    )
    names = ["threshold:2", "share:0.3", "chaser:1", "best-ev", lambda turn: turn.winnings > turn.lead % 3]
    names += ["best-win"] * (rounds == 1 and players < 4)
    return game.bind(draw(st.lists(st.sampled_from(names), min_size=1, max_size=players)))


@given(matches(), st.integers(0, 999))
def test_a_whole_game(match, seed):
    game, stream, pending = match.game, new_stream(np.random.SeedSequence(seed)), []

    def faces():
        while True:
            pending[:] = deal_set(match.spinner, stream, 1)[0]
            while pending:
                yield pending.pop(0)

    def pick(starters):
        while (seat := below(stream, game.players)) not in starters:
            pass
        return seat

    spins = []
    for spin in play_game(game, match.seats, faces(), pick):
        spins.append(spin)
        if spin.outcome in ("bank", "bust"):
            pending.clear()
    tally = match.run_block(np.random.SeedSequence(seed), 1, HALT)
    kernel = {key: evidence.estimate().value for key, evidence in match.evidence(tally, 1).items()}
    last = spins[-1]
    assert (kernel["turns", None], kernel["spins", None]) == (last.turn, len(spins))
    assert kernel["bust_rate", None] == pytest.approx(sum(spin.outcome == "bust" for spin in spins) / last.turn)
    for seat in range(1, game.players + 1):
        own = [spin for spin in spins if spin.seat == seat]
        rounds_played = {spin.round for spin in spins if spin.playing[seat - 1]} | {spin.round for spin in own}
        assert kernel["gelt", seat] == sum(spin.banked for spin in own)
        assert kernel["win_share", seat] == pytest.approx((seat in last.winners) / len(last.winners))
        assert kernel["no_turn_rate", seat] == (not own)
        assert kernel["forfeit_rate", seat] == (not last.playing[seat - 1])
        if game.set_size > 1 and game.bust_at > 1:  # then every round has a spin before its last, which shows who is in
            assert kernel["net", seat] == kernel["gelt", seat] - game.fee * len(rounds_played)
