"""What is recorded of release 0.2.0, which is commit 6374d24: all that it added to 0.1.0."""

DRAFT = "../examples/second_draft.toml"

# A game, then its rules, then its strategies.
SOLVED = [
    (DRAFT, "players=2 ante=1", "wavering:3/2"),
    (DRAFT, "players=3 ante=1 laps=2", "chaser:2"),
    ("quick.toml", "", ""),
    ("quicker.toml", "players=2", ""),
    ("../experiments/tuned.toml", "players=3", "threshold:8"),  # the release's tune wrote it
    ("dreidel", "players=2 pot=5 refill=empty laps=3 order=snake", "threshold:3"),
    ("dreidel", "players=2 pot=4 refill=turn target=7 equal_turns=true head_start=0/1", "best-win threshold:3"),
    ("dreidel", "players=2 ante=2 rounds=players starter=loser limit=3", "greedy"),
    ("mine.py:pig", "", "best-win"),
    ("mine.py:pig", "sides=4 players=3 target=6", "mine.py:watchful mine.py:unsure best-ev"),
    ("mine.py:pig.turn", "limit=30", "threshold:20"),
    ("mine.py:grab", "", "best-ev share:0.5"),
    ("mine.py:grab", "mercy=false rounds=2 purse=4", "threshold:2"),
    ("mine.py:picky", "", "best-ev threshold:4"),
    ("mine.py:picky", "", "best-win"),
    ("mine.py:harsh", "start=1 last_turn=true", "threshold:4"),
]
ANSWERED = [
    "advise mine.py:pig --format json",
    "advise mine.py:grab --winnings 2 --pot 4 --warned true --start-pot 6 --format json",
    "advise mine.py:pig --winnings 5 --scores 2/9 --seat 1 --format json",
    f"advise {DRAFT} --winnings 1 --pot 2 --scores 0/1/0 --seat 1 --lap 2 --waiting 3 --rule ante=1 --rule laps=2"
    " --strategy greedy --format json",
    "advise dreidel --winnings 1 --pot 1 --scores 0/1 --round 2 --lap 1 --opener 2 --seat 1 --start-pot 2"
    " --rule ante=1 --rule rounds=2 --rule laps=1 --rule starter=random --format json",
    "replay mine.py:pig --strategy threshold:6 --draws '3 4 2 1 6'",
]

RUN = "-n 500 --seed 1 --threads 1"
# Each is run in all three formats.
PRINTING = [
    "rules quick.toml --card --rule players=2",
    "rules mine.py:grab",
    f"simulate mine.py:pig --metric minutes_p90,lead_changes --metric comeback_rate --pace 5 {RUN}",
    "replay mine.py:grab --seed 1",
    "sweep mine.py:pig.turn --across strategies=greedy,threshold:5 --metric banked --pace 3",
    "compare quick.toml quicker.toml --across players=2,3 --metric rolls_median",
    "tournament mine.py:grab --strategy threshold:1,2 --metric minutes --pace 3",
    "tune mine.py:pig --across players=2,3 --rule target=3,4 --vary target --require 'seat_gap<=0.9' --top 1",
]
# These are slower, or draw charts, so each is run once.
ONCE = [
    "playtest mine.py:pig pig.csv --rule target=30 --strategy threshold:15 --format json --out OUT --overwrite",
    "playtest mine.py:pig --template --format csv",
    "new OUT/mine.py --from pig",
    "new OUT/mine.py --from dreidel",
    "tune quick.toml --rule markers=1,2 --require 'seat_gap<=0.9' --save OUT/v2.toml",
    "run ../experiments/two_games.toml --metric minutes --pace 2 --format csv",
]

# Each study is run with no seed, so its batch holds a drawn one.
BATCHES = {
    "simulated": "sweep mine.py:pig --across players=2,3 --strategy mine.py:unsure --metric minutes,win_share"
    " --pace 4 --method simulated -n 200k",
}
RESULTS = {
    "exact": "solve quick.toml --rule players=2",
    "simulated": "simulate mine.py:grab --strategy wavering:2 -n 1M --seed 1",
}
# The experiments whose results did not come with the release.
EXPERIMENTS = ["every_key", "two_games"]
