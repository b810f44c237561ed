"""The report as a user makes it. Small runs keep these quick."""

import csv
import html
import re
import shlex

import matplotlib as mpl
import pytest
from support import run

import dreidel_sim as ds
from dreidel_sim._cli.main import execute

OWN_GAME = '''
from typing import NamedTuple
import dreidel_sim as ds

class Outcome(NamedTuple):
    rolls: int
    lucky: bool
    wins: tuple[bool, bool]

@ds.game
def until_six(rng, sides=6) -> Outcome:
    """Roll <script>alert(1)</script> a six."""
    rolls = 1
    while rng.integers(1, sides + 1) != 6:
        rolls += 1
    return Outcome(rolls, rolls == 1, (rolls % 2 == 1, rolls % 2 == 0))
'''
PLAYERS = "wavering:8/6/3"


def make(folder, *words, n=2000):
    assert (
        execute(["report", *map(str, words), "-n", str(n), "--seed", "1", "--threads", "1", "--out", str(folder)]) == 0
    )
    return (folder / "index.html").read_text("utf-8")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def verdicts(page):
    """For each game, its lines by topic."""
    blocks = re.findall(r'<section class="verdict">.*?</section>', page, re.S)
    return [{plain(a): plain(b) for a, b in re.findall(r"<dt>(.*?)</dt>\s*<dd>(.*?)</dd>", each)} for each in blocks]


def in_sight(page):
    """The text that shows before anything is unfolded."""
    return plain(re.sub(r"<style>.*?</style>|<details>.*?</details>", "", page, flags=re.S))


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    folder, before = tmp_path_factory.mktemp("report"), dict(mpl.rcParams.copy())
    page = make(folder, n=100_000)
    assert dict(mpl.rcParams.copy()) == before
    return folder, page


@pytest.fixture
def small_tables(monkeypatch):
    """Most of a report's time goes on its largest tables."""
    monkeypatch.setattr("dreidel_sim._report.runs._TABLE_SIZES", (2, 3))


def test_every_question_is_answered_and_every_link_leads_somewhere(default):
    folder, page = default
    assert "cannot be answered" not in page and "Not shown" not in page and "They agree" in page
    links = re.findall(r'href="\./([^"]+)"', page)
    assert {path.name for path in folder.glob("*.png")} < set(links)
    assert all((folder / name).is_file() for name in links)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r'id="([^"]+)"', page))
    assert not re.search(r'(src|href)="(?!data:|#|\./)', page)


def test_every_csv_says_how_it_was_made(default):
    for path in default[0].glob("*.csv"):
        for row in rows(path):
            assert row["version"] == ds.__version__ and "strategies" in row
            assert {"players", "pot", "layers"} & row.keys()
            assert (row["seed"], bool(row["trials"])) == (("", False) if row["method"] == "exact" else ("1", True))


def test_the_verdict_carries_the_solvers_numbers(default):
    dreidel, traps, hells = verdicts(default[1])
    exact = ds.solve(ds.Dreidel(), PLAYERS)
    assert list(dreidel) == ["Fair", "Length", "Tension", "Left out", "Busts", "Skill", "Stop", "Change"]
    assert dreidel["Fair"].startswith(f"Unfair Seat 1 wins {exact.estimate('win_share', 1).value:.1%} of games")
    assert f"{exact.estimate('spins').value / 10:.1f} minutes on average" in dreidel["Length"]
    assert re.findall(r"([\d.]+%) of turns end in a bust", default[1]) == [f"{exact.estimate('bust_rate').value:.1%}"]
    tension = ds.solve(ds.Dreidel(), PLAYERS, metrics=["dead_ending_rate", "hopeless_rate"])
    assert dreidel["Tension"].startswith(f"Dull {tension.estimate('dead_ending_rate').value:.0%} of games")
    assert dreidel["Left out"].startswith(f"Often {tension.estimate('hopeless_rate').value:.0%} of turns")
    assert "Pig it is 48%" in dreidel["Tension"] and "Pig it is 48%" in traps["Tension"]
    assert "only a playtest can tell what is fun" in in_sight(default[1])
    assert traps["Fair"].startswith("Yes")
    assert hells["Fair"].startswith("Unfair") and "Play with 5 guesses" in hells["Change"]


def test_the_stop_line_reads_out_the_stop_card(default):
    folder, page = default
    card = {row["aside"]: row["bank_at"] for row in rows(folder / "dreidel_stop_card.csv") if row["pot"] == "20"}
    line = verdicts(page)[0]["Stop"]
    assert {aside: amount for amount, aside in re.findall(r"at (\d+) with (\d) aside", line)} == card
    assert line.startswith("Between sets") and "earns 5.68 gelt" in line


def test_the_stakes_name_no_pattern_in_a_tie_and_say_what_an_expert_wins(default):
    assert "Expert All alike 100.0%" in plain(default[1]) and re.search(r"Casual [A-D, or]*AAAA", plain(default[1]))
    change = verdicts(default[1])[2]["Change"]
    assert "an expert, who wins 58.9%, or 54.4% if the setter picks the hardest pattern" in change


def test_the_page_is_shorter_than_that_of_the_last_release(default):
    assert len(in_sight(default[1]).split()) < 0.75 * 3_300  # the words that version 0.2.0 showed


def test_flags_seeds_and_file_names_are_folded_away(default):
    text = in_sight(default[1])
    assert not re.search(r"--\w|\w=\w|threshold:|wavering:|best-ev|random-consistent|\.csv|\bseed\b| set to ", text)
    assert "--seed 1" in default[1]


def test_a_win_rate_read_off_a_long_game_is_that_of_the_short_one(default):
    points = {(row["chart_series"], row["guess_limit"]): row for row in rows(default[0] / "hells_win_rate.csv")}
    exact = ds.solve(ds.Hells(guess_limit=5), "entropy").estimate("win_rate").value
    assert float(points["Expert", "5"]["value"]) == pytest.approx(exact)
    casual = points["Casual", "9"]
    assert abs(float(casual["value"]) - 0.318) < 4 * float(casual["stderr"])


def test_the_even_bet_is_quoted_against_the_hardest_pattern(tmp_path):
    game = ds.Hells(length=3, layers=5, guess_limit=4)
    page = make(
        tmp_path, "hells", "--strategy", "minimax", *(f"--rule={k}={v}" for k, v in game.changed_rules().items())
    )
    rates = [
        ds.solve(game, ["minimax", f"pattern:{each}"]).estimate("win_rate").value for each in ("AAA", "AAB", "ABC")
    ]
    assert f"{min(rates):.1%} if the setter picks the hardest pattern" in verdicts(page)[0]["Fair"]


def test_a_reading_moves_its_figure_by_what_the_sentence_says(default):
    sentence = re.search(
        r"length of a game by ([\d.]+)%, from ([\d.]+).*? to ([\d.]+)", plain(default[1]).split("Which secrets")[-1]
    )
    said, before, after = map(float, sentence.groups())
    assert said == pytest.approx(100 * abs(after - before) / before, abs=0.2)
    assert abs(after - ds.simulate(ds.Hells(feedback="places"), n=5_000, seed=2).estimate("guesses").value) < 0.1


def test_the_command_on_the_page_makes_the_same_files_on_one_thread(tmp_path, capsys):
    words = ("dreidel-turn", "--rule", "pot=8", "--rule", "faces=2/1/1/1", "--pace", "30", "-n", "1k", "--threads", 2)
    status, out, _ = run(capsys, "report", *words, "--out", tmp_path / "a")
    assert status == 0 and "from the full pot of 8" in " ".join(out.split()) and len(out.splitlines()) < 16
    page = (tmp_path / "a/index.html").read_text("utf-8")
    assert "spins at 30 seconds each" in page
    again = shlex.split(html.unescape(re.findall(r"<code>(dreidel-sim report.*?)</code>", page)[-1]))[1:]
    assert run(capsys, *again, "--threads", 1, "--out", tmp_path / "b")[0] == 0
    first, second = ({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in "ab")
    assert first == second


@pytest.mark.parametrize(
    ("game", "rules", "expected"),
    [
        ("dreidel", "players=2 ante=2 rounds=3 purse=2 head_start=0/1 bust_at=1", "other sizes of table do not"),
        ("traps", "players=2 markers=1 die=3 refund=false", "Nobody waits"),
        ("hells", "length=2 layers=3 repeats=false guess_limit=1 stake=3", "Every secret has the pattern AB"),
    ],
)
def test_an_odd_variant_gets_its_own_words_even_from_one_game(small_tables, tmp_path, game, rules, expected):
    page = make(tmp_path, game, *(word for rule in rules.split() for word in ("--rule", rule)), n=1)
    assert expected in page and "cannot be answered" not in page
    assert not re.search(r"\b(nan|inf)\b", in_sight(page))


def test_a_designers_own_game_is_reported_and_escaped(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_GAME)
    page = make(tmp_path / "out", f"{tmp_path / 'mine.py'}:until_six", "--rule", "sides=8")
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert list(verdicts(page)[0]) == ["Fair", "Rolls", "Lucky"]
    [rolls] = [row for row in rows(tmp_path / "out/until_six.csv") if row["metric"] == "rolls"]
    assert abs(float(rolls["value"]) - 8) < 4 * float(rolls["stderr"])


def test_the_function_shows_itself_and_writes_only_when_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = ds.report(ds.Hells(length=2, layers=3), n=500, seed=1, threads=1)
    assert "Fair" in repr(report) and "<img" in report._repr_html_() and 'href="./' not in report._repr_html_()
    assert not list(tmp_path.iterdir())
    assert report.save("out")[0].read_text("utf-8") == report.to_html()


def test_the_handout_sets_a_variant_beside_its_original_at_every_table(tmp_path):
    variant = tmp_path / "v2.toml"
    variant.write_text('name = "Short Traps"\ngame = "traps"\n[rules]\nmarkers = 2\n[players.2]\nmarkers = 4\n')
    page = make(tmp_path / "out", variant, "--against", "traps", n=100_000)
    assert "2 markers each, instead of 3 markers each" in verdicts(page)[0]["Rule"]
    figures = rows(tmp_path / "out/before_and_after.csv")
    rolls = {(row["handout_side"], row["players"]): row for row in figures if row["metric"] == "rolls"}
    assert len(rolls) == 10
    for side, players, markers in (("before", 2, 3), ("after", 2, 4), ("after", 3, 2)):
        exact = ds.solve(ds.Traps(players=players, markers=markers)).estimate("rolls").value
        row = rolls[side, str(players)]
        assert abs(float(row["value"]) - exact) <= 4 * float(row["stderr"]) + 1e-9
    assert "Short Traps" in (tmp_path / "out/v2_rules_card.html").read_text("utf-8")


@pytest.mark.parametrize(("game", "against"), [("traps", "dreidel"), ("dreidel", "traps"), ("hells", "dreidel-turn")])
def test_any_two_games_make_a_handout(small_tables, tmp_path, game, against):
    assert "Length" in verdicts(make(tmp_path, game, "--against", against))[0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--rule players=3", "name exactly one"),
        ("dreidel traps --rule players=3", "name exactly one"),
        ("--against dreidel", "name exactly one"),
        ("traps --against trap", "Did you mean 'traps'"),
        ("trap", "Did you mean 'traps'"),
        ("traps --rule player=3", "Did you mean 'players'"),
        ("traps --strategy greedy", "takes no strategy"),
        ("dreidel --strategy best-win", "Leave it out"),
        ("dreidel --rule faces=1/0/1/1 --rule ante=50 --strategy greedy", "million draws"),
        ("-n 0", "number of trials"),
        ("--pace 0", "--pace"),
        ("--pace soon", "--pace"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(tmp_path, capsys, words, message):
    status, out, err = run(capsys, "report", *words.split(), "--out", tmp_path / "out")
    assert (status, out) == (2, "") and message in err
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_written_is_refused(tmp_path, capsys):
    (tmp_path / "file").touch()
    status, _, err = run(capsys, "report", "--out", tmp_path / "file/report")
    assert status == 2 and "Cannot write" in err


PIG = '''
from typing import NamedTuple
import dreidel_sim as ds

class Turn(NamedTuple):
    winnings: int = 0

@ds.push_your_luck(players=2, target=30, words=("beans", "throws"))
def pig(turn: Turn, dice):
    """Throw until you hold."""
    roll = dice.roll(6)
    return ds.Bust() if roll == 1 else Turn(turn.winnings + roll)

@ds.push_your_luck(players=2, laps=2)
def no_choice(turn: Turn, dice):
    return ds.Bank(dice.roll(6))
'''


@pytest.mark.parametrize("name", ["pig", "pig.turn"])
def test_a_push_your_luck_game_is_reported_in_its_own_words(small_tables, tmp_path, name):
    (tmp_path / "pig.py").write_text(PIG)
    page = make(tmp_path / "out", f"{tmp_path / 'pig.py'}:{name}")
    target = " Bank sooner if that reaches the target of 30." if name == "pig" else ""
    assert verdicts(page)[0]["Stop"] == f"Bank at 20 beans. That earns 8.14 beans a turn.{target}"
    assert "cannot be answered" not in page and "throws at 6 seconds each" in page
    assert not re.search(r"(?i)\b(gelt|spins?|rolls?|pot|aside|shin)\b", in_sight(page))


def test_a_turn_with_no_choice_still_gets_a_verdict(small_tables, tmp_path):
    (tmp_path / "pig.py").write_text(PIG)
    page = make(tmp_path / "out", f"{tmp_path / 'pig.py'}:no_choice", n=100_000)
    assert verdicts(page)[0]["Fair"].startswith("Yes") and "Stop" not in verdicts(page)[0]
    assert verdicts(page)[0]["Skill"] == "None The players have nothing to decide."
    assert "no stop card" in page and "cannot be answered" not in page


def test_the_dreidel_gets_trade_offs_that_say_what_each_gives_up(default):
    assert verdicts(default[1])[0]["Change"].startswith("A trade-off")
    offers = re.findall(r"<li>[ABC]: (Play with .*?)</li>", default[1].partition("</section>")[0])
    assert 2 <= len(offers) <= 3 and all(" But " in offer for offer in offers)
    assert any("a target of" in offer and "a mindless player wins" in offer for offer in offers)
    for row in rows(default[0] / "dreidel_fixes.csv"):
        if row["change_draft"] != "As played" and (row["players"], row["metric"]) == ("2", "seat_gap"):
            game = ds.Dreidel(**{name: row[name] for name in ds.Dreidel.options()})
            gap = ds.solve(game, row["strategies"].split(" | "), metrics="seat_gap").estimate("seat_gap").value
            assert gap == pytest.approx(float(row["value"]), abs=2 * (float(row["high"]) - float(row["low"])) + 1e-9)


def test_the_handouts_stop_card_has_every_pot_and_names_its_game(small_tables, tmp_path):
    make(tmp_path, "dreidel", "--rule", "players=6", "--rule", "set_size=2", "--against", "dreidel")
    card = (tmp_path / "dreidel_stop_card.html").read_text("utf-8")
    assert re.findall(r"<tr><td[^>]*>(\d+)</td>", card) == [str(pot) for pot in range(1, 31)]
    assert "Dreidel-to-Go" in card and ds.Dreidel(set_size=2).rule_wording("set_size") in card


def test_a_change_is_measured_with_the_tables_own_players_seat_by_seat(small_tables, tmp_path):
    players = ["threshold:3", "greedy", "threshold:2"]
    page = make(tmp_path, "dreidel", "--rule=players=3", "--rule=ante=2", *(f"--strategy={each}" for each in players))
    assert "cannot be answered" not in page and "Change" in verdicts(page)[0]
    figures = rows(tmp_path / "dreidel_fixes.csv")
    seatings = {row["strategies"] for row in figures if (row["players"], row["metric"]) == ("3", "minutes")}
    assert seatings == {" | ".join(players)}
