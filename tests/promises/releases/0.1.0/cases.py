"""What is recorded of release 0.1.0, which is commit f390e7a."""

# A game, then its rules, then its strategies.
SOLVED = [
    ("dreidel-turn", "", "threshold:5"),
    ("dreidel-turn", "pot=1", "greedy"),
    ("dreidel-turn", "pot=7 reclaim=one", "greedy"),
    ("dreidel-turn", "pot=7 reclaim=shortfall", "greedy"),
    ("dreidel-turn", "pot=7 reclaim=never", "greedy"),
    ("dreidel-turn", "pot=30", "best-ev"),
    ("dreidel-turn", "pot=300 bust_at=2", "best-ev"),
    ("dreidel-turn", "pot=25 faces=302/109/255/134", "threshold:10/8/3"),
    ("dreidel-turn", "pot=12 faces=1/0/1/1", "share:0.5"),
    ("dreidel-turn", "pot=12 faces=0/2/0/1 reclaim=shortfall", "best-ev"),
    ("dreidel-turn", "pot=9 faces=1/1/1/0", "threshold:6"),
    ("dreidel-turn", "pot=10 set_size=1 bust_at=1", "share:0.3"),
    ("dreidel-turn", "pot=15 set_size=6 bust_at=6 reclaim=one", "best-ev"),
    ("dreidel-turn", "pot=16 set_size=2 bust_at=4", "mine.py:half"),
    ("dreidel-turn", "pot=16", "mine.py:trailing"),
    ("dreidel", "", "threshold:5"),
    ("dreidel", "players=2 ante=1", "greedy"),
    ("dreidel", "players=3 ante=3 head_start=0/2/4", "best-ev share:0.25 greedy"),
    ("dreidel", "players=5 ante=1 stakes=seeded reclaim=never", "threshold:2"),
    ("dreidel", "players=2 ante=3 rounds=3 starter=random", "threshold:3 mine.py:careful"),
    ("dreidel", "players=3 ante=2 rounds=2 starter=rotate reclaim=shortfall", "share:0.5 threshold:2"),
    ("dreidel", "players=2 ante=2 rounds=2 purse=4", "threshold:2"),
    ("dreidel", "players=2 ante=4 set_size=2 bust_at=2 faces=2/0/3/1", "threshold:4/2 best-ev"),
    ("dreidel", "players=2 ante=4 rounds=2", "chaser:3 threshold:3"),
    ("dreidel", "players=3 ante=2 rounds=2 starter=random head_start=0/1/1", "chaser:2"),
    ("dreidel", "players=3 ante=3 head_start=2/0/1 reclaim=one", "mine.py:trailing chaser:2 mine.py:half"),
    ("dreidel", "players=2", "best-win"),
    ("dreidel", "players=2 ante=4 head_start=0/3 faces=302/109/255/134", "threshold:4 best-win"),
    ("dreidel", "players=2 ante=3 set_size=1 bust_at=2 reclaim=shortfall", "best-win mine.py:trailing"),
    ("dreidel", "players=3 ante=3", "best-win"),
    ("dreidel", "players=3 ante=3 head_start=0/1/2", "best-win chaser:3 greedy"),
    ("dreidel", "players=3 ante=2 reclaim=never", "best-ev best-win best-win"),
    ("dreidel", "players=4 ante=2", "threshold:3 best-win share:0.5"),
    ("traps", "players=2 markers=2 die=12 refund=false on_trap=trapped winner=lowest-trip", ""),
    ("traps", "die=10 winner=trap-holder", ""),
    ("hells", "length=3 layers=4 guess_limit=3 stake=2", "mine.py:scout pattern:AAB"),
    ("hells", "length=3 layers=4 repeats=false demons=present feedback=places", "minimax:123 secret:321"),
    ("hells", "length=3 layers=4", "first-consistent uniform"),
    ("hells", "length=3 layers=4", "expected-size"),
    ("hells", "length=3 layers=4", "most-parts"),
    ("hells", "length=3 layers=4", "entropy"),
    ("hells", "length=3 layers=4", "search"),
]
SMALL_HELLS = "--rule length=3 --rule layers=4"
ANSWERED = [
    "advise dreidel --pot 12 --format json",
    "advise dreidel --pot 8 --rule reclaim=shortfall --rule bust_at=2 --rule set_size=1 --format json",
    "advise dreidel --winnings 4 --aside 2 --pot 9 --format json",
    "advise dreidel --winnings 6 --pot 0 --format json",
    "advise dreidel --winnings 3 --aside 1 --pot 0 --rule reclaim=one --format json",
    "advise dreidel --winnings 4 --aside 2 --pot 3 --scores 0/3 --format json",
    "advise dreidel --winnings 2 --aside 1 --pot 3 --scores 3/0/1 --seat 2 --strategy threshold:3 --format json",
    "advise dreidel --winnings 2 --aside 2 --pot 2 --scores 0/3/0 --seat 3 --rule ante=3 --format json",
    f"advise hells 112=1,0 {SMALL_HELLS} --strategy minimax --format json",
    f"advise hells 112=devil/none/demon {SMALL_HELLS} --format json",
    "replay dreidel-turn --draws 'GHS NGG'",
    "replay dreidel-turn --draws 'SHS GS'",
    "replay dreidel-turn --rule pot=4 --strategy greedy --draws 'HSG HGG'",
    "replay dreidel-turn --rule pot=5 --rule reclaim=shortfall --strategy greedy --draws 'SHH GNN'",
    "replay dreidel --rule players=2 --rule ante=2 --rule rounds=2 --rule starter=rotate --strategy threshold:2"
    " --draws 'SSS HHN GGN HGG'",
    "replay dreidel --rule players=2 --rule ante=2 --rule rounds=3 --rule purse=2 --draws HGG",
    "replay dreidel --rule players=2 --rule ante=2 --strategy threshold:2 --draws 'HHN SGG HNN' --seed 1 --format json",
    "replay traps --draws '22 20 56 99 3'",
    "replay hells --draws '1234 1122 1343 1234'",
]

RUN = "-n 500 --seed 1 --threads 1"
STUDY = f"{RUN} --method simulated --precision banked=1"
# Each is run in all three formats.
PRINTING = [
    "rules",
    "rules dreidel",
    "rules mine.py:until_six",
    f"simulate dreidel --rule players=2 --rule purse=5 --rule rounds=2 --strategy chaser:4 {RUN}",
    f"simulate dreidel-turn --precision banked=1 {RUN}",
    f"simulate traps --precision win_share:1=0.2 {RUN}",
    f"simulate hells {SMALL_HELLS} --strategy forgetful:2 {RUN}",
    f"solve dreidel --rule players=2 --rule ante=2 --strategy best-win --precision turns=1 {RUN}",
    "solve dreidel-turn",
    "replay dreidel --rule players=2 --strategy greedy --seed 1",
    "replay traps --seed 1",
    f"replay hells {SMALL_HELLS} --strategy random-consistent --seed 1",
    "advise dreidel",
    "advise dreidel --winnings 4 --aside 2 --pot 9",
    "advise dreidel --winnings 4 --aside 2 --pot 3 --scores 0/3 --seat 1 --strategy best-ev",
    f"advise hells 112=1,0 {SMALL_HELLS} --strategy random --seed 1",
    f"sweep dreidel-turn --rule pot=5,6 --strategy threshold:1..2,greedy {STUDY}",
    f"compare dreidel-turn --rule pot=6 --strategy greedy --against bust_at=2 {STUDY}",
    "compare traps --rule die=6 --rule players=2 --method auto",
    f"tournament dreidel-turn --rule pot=6 --strategy threshold:2,3 --strategy greedy {STUDY}",
    f"tournament hells {SMALL_HELLS} --strategy minimax,entropy --strategy pattern:AAB,ABC --method exact",
    f"tune dreidel-turn --rule pot=4..6 --strategy greedy --target banked=2 --top 2 {STUDY}",
    f"run ../experiments/every_key.toml {STUDY}",
    "playtest spins wooden-dreidel.csv --encoding utf-8",
]
# These are slower, or draw charts, so each is run once.
ONCE = [
    "--version",
    "playtest dreidel dreidel.csv --rule ante=5 --strategy threshold:5 --seed 2 --format json",
    "playtest hells hells.csv --strategy forgetful:2 --format json",
    "playtest traps traps.csv --format json",
    "playtest traps traps.csv --format csv",
    "playtest spins wooden-dreidel.csv --out OUT",
    "playtest dreidel --template --format csv",
    "playtest traps --template --format csv",
    "playtest hells --template --format csv",
    "playtest spins --template --format csv",
    f"simulate dreidel-turn {RUN} --out OUT",
    "compare dreidel-turn --out OUT",
    "tournament dreidel --rule players=2 --rule ante=2 --strategy threshold:2,3 --out OUT",
    "tune dreidel-turn --rule pot=4..6 --target banked=2 --out OUT",
    "run ../experiments/every_key.toml --out OUT",
]

# Each study is run with no seed, so its batch holds a drawn one.
BATCHES = {
    "exact": "sweep dreidel-turn --rule pot=6,9 --strategy threshold:2..3 --method exact",
    "simulated": "sweep dreidel-turn --rule pot=6..9 --strategy mine.py:careful --method simulated -n 5000",
}
RESULTS = {
    "exact": "solve dreidel --rule players=2 --rule ante=2 --rule head_start=0/1 --strategy best-win",
    "simulated": "simulate dreidel --rule players=2 --rule ante=2 --strategy threshold:3 -n 5000 --seed 1",
}
# The experiments whose results did not come with the release.
EXPERIMENTS = ["every_key"]
