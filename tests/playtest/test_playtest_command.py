"""The command as a user types it."""

import csv
import json
import re

import pytest
from support import run

import dreidel_sim as ds

pytestmark = pytest.mark.usefixtures("few_evenings", "no_review")


def test_a_misplay_is_a_finding_not_a_failure(logs, capsys):
    status, out, _ = run(capsys, "playtest", "hells", "--format", "json", logs / "hells.csv")
    found = json.loads(out)
    assert (status, found["games"], [each["row"] for each in found["problems"]]) == (0, 2, [2])
    assert all(each["low"] <= each["high"] for each in found["metrics"])


def test_players_can_be_set_to_the_default_number(logs, capsys):
    _, out, _ = run(capsys, "playtest", "dreidel", logs / "dreidel-scores.csv", "--rule", "players=4")
    assert "A spun out of turn" in out and "Assumed" not in out


def test_csv_goes_to_standard_output_and_findings_beside_it(logs, capsys):
    _, out, err = run(capsys, "playtest", "traps", logs / "traps.csv", "--format", "csv")
    assert [row["value"] for row in csv.DictReader(out.splitlines()) if row["metric"] == "rolls"] == ["18.0"]
    assert "No problems" in err


def test_names_stay_text(tmp_path, capsys):
    log = tmp_path / "log.csv"
    log.write_text("game,player,spins\n1,<script>x</script>,HHH\n1,=1+1,GGG GGG\n", "utf-8")
    assert run(capsys, "playtest", "dreidel", log, "--out", tmp_path / "page")[0] == 0
    for page in ((tmp_path / "page/index.html").read_text("utf-8"), ds.playtest("dreidel", log)._repr_html_()):
        assert "&lt;script&gt;x" in page and "<script>x" not in page
    assert "\n'=1+1," in (tmp_path / "page/players.csv").read_text("utf-8")
    assert (tmp_path / "page/metrics.png").read_bytes().startswith(b"\x89PNG")


def test_the_log_itself_is_never_lost(logs, tmp_path, capsys):
    log = tmp_path / "results.csv"
    log.write_bytes(before := (logs / "traps.csv").read_bytes())
    assert run(capsys, "playtest", "traps", log, "--template")[0] == 2
    assert log.read_bytes() == before
    status, _, err = run(capsys, "playtest", "traps", log, "--out", tmp_path, "--overwrite")
    assert status == 0 and "results.kept.csv" in err
    assert (tmp_path / "results.kept.csv").read_bytes() == before


def test_a_hebrew_name_alone_runs_right_to_left(check):
    page = check("dreidel", "game,player,spins,banked / 1,דנה,GGH,4")._repr_html_()
    assert "><bdi>דנה</bdi> banked 4, but" in page
    assert "<bdi>כיף, אבל ארוך!</bdi>" in check("dreidel", 'player,banked,notes / A,4,"כיף, אבל ארוך!"')._repr_html_()


@pytest.mark.parametrize(
    ("kind", "file"),
    [("dreidel", "dreidel.csv"), ("hells", "hells.csv"), ("traps", "traps.csv"), ("spins", "two-dreidels.csv")],
)
def test_the_page_keeps_flags_seeds_and_file_names_for_the_small_print(logs, tmp_path, kind, file):
    ds.playtest(kind, logs / file).save(tmp_path)
    body = (tmp_path / "index.html").read_text("utf-8").partition("<body>")[2]
    shown, _, folded = re.sub(r"<img .*?>", "", body).partition("<details>")
    assert not re.findall(r"--\w+|\bseed\b|\.csv|(?:threshold|forgetful):\d|[a-z]_[a-z]", shown)
    assert file in folded


def test_a_variant_file_is_a_game(check, tmp_path):
    variant = tmp_path / "small.toml"
    variant.write_text('game = "dreidel"\n[rules]\nplayers = 2\n[players.2]\nante = 2\n[players.3]\nante = 1\n')
    found = check(str(variant), "game,player,banked / 1,A,1 / 1,B,3 / 2,A,1 / 2,B,1 / 2,C,1")
    assert list(found.results.status) == ["finished"] * 2 and list(found.results.players) == [2, 3]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize("kind", ["dreidel", "traps", "hells", "spins", "dice"])
def test_a_template_lacks_only_its_rows(tmp_path, capsys, kind, suffix):
    assert run(capsys, "playtest", kind, "--template", tmp_path / f"log.{suffix}")[0] == 0
    status, _, err = run(capsys, "playtest", kind, tmp_path / f"log.{suffix}")
    assert status == 2 and ("no rows under it" in err or "(count): the cell is empty" in err)


def test_a_printed_template_can_be_filled_in(capsys, check):
    _, out, _ = run(capsys, "playtest", "dreidel", "--template")
    assert check("dreidel", out + "1,A,GGH,3\n").totals["spins"] == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("dreidle dreidel.csv", "Did you mean 'dreidel'"),
        ("dreidel-turn dreidel.csv", "kind of log"),
        ("dreidel", "Name the log"),
        ("dreidel absent.csv", "Cannot read"),
        ("dreidel dreidel.csv --strategy gready", "Did you mean 'greedy'"),
        ("dreidel dreidel.csv --sheet Log", "not a workbook"),
        ("traps traps.csv --strategy greedy", "takes no strategy"),
        ("spins wooden-dreidel.csv --rule players=3", "no rules"),
    ],
)
def test_bad_input(logs, capsys, monkeypatch, words, message):
    monkeypatch.chdir(logs)
    status, out, err = run(capsys, "playtest", *words.split())
    assert (status, out) == (2, "") and message in err


def test_a_smaller_table_plays_the_first_few_strategies(check):
    log = "game,player,banked / 1,A,5 / 1,B,5 / 1,C,5 / 2,A,4 / 2,B,6"
    found = check("dreidel", log, ["threshold:3", "threshold:5", "greedy"])
    assert "threshold:3 | threshold:5 in 1 game; threshold:3 | threshold:5 | greedy in 1 game" in str(found)
    with pytest.raises(ds.InputError, match="Too many strategies"):
        check("dreidel", log, ["greedy"] * 4)


def test_spins_alone_do_not_claim_to_prove_the_number_of_players(check):
    (note,) = check("dreidel", "game,player,spins / 1,A,GGGGGG").notes
    assert "2 players in every game, as the best fit" in note
