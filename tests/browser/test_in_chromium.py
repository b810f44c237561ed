"""Whole games on the real page, in Chromium at the width of a phone. `make browser` runs these."""

import csv
import io
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

import dreidel_sim as ds

EXAMPLES = Path(__file__).parents[2] / "examples"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
NAME, NOTE = "=<i>דנה</i>", '@all "fun", <b>but</b>\nlong'
# The bots' pauses are cut short, and the dice are the same in every run.
HURRY = """
const wait = setTimeout;
window.setTimeout = (then, ms) => wait(then, ms / 100);
let state = 1;
Math.random = () => (state = state * 48271 % 2147483647) / 2147483647;
"""


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    assert path, "Install Chromium, or set CHROMIUM to the path of Chrome."
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom Chromium has no sandbox
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=not is_root)


@pytest.fixture
def phone(browser):
    size = {"width": 360, "height": 640}
    with browser.new_context(viewport=size, has_touch=True, offline=True, reduced_motion="reduce") as context:
        context.add_init_script(HURRY)
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url))
        yield context
        assert faults == []


def open_page(phone, path):
    page = phone.new_page()
    page.goto(path.as_uri())
    page.wait_for_selector("#screen button")
    return page


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def play_out(page, keys):
    """Press the first of these keys that does anything, until the game ends."""
    while True:
        page.wait_for_selector(".ending, .controls button")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if page.locator(".ending").count():
            return
        key = next(key for key in keys if key == "Enter" or page.locator(f'[aria-keyshortcuts="{key}"]').count())
        page.keyboard.press(key)


def saved_log(page, folder):
    with page.expect_download() as download:
        press(page, "Save or share the log")
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path, list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def test_an_evening_of_dreidel(phone, tmp_path):
    file = ds.play(ds.Dreidel(ante=3), "best-ev").save(tmp_path / "game.html")
    page = open_page(phone, file)
    page.get_by_label("Seat 1: name").fill(NAME)
    for seat in (2, 3):
        page.get_by_label(f"Seat {seat}: person or bot").select_option("")
    page.get_by_label("Seat 2: name").fill(f" {NAME.upper()}.")
    press(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("Two players are called")
    page.get_by_label("Seat 2: name").fill("Ben")
    page.get_by_role("radio", name="a real dreidel").check()
    press(page, "Start the game", "Gimel", "Gimel", "Nun", "↶ Undo", "Hey")
    expect(page.locator("#announcer")).to_contain_text("spins Hey, and gains 1.")

    page.close()  # and nothing is lost
    page = open_page(phone, file)
    press(page, "Bank 3", "Shin", "Shin", "Shin")
    expect(page.locator(".stage.bust")).to_contain_text("spins Shin, and busts.")
    expect(page.locator(".scores li").first).to_have_text(f"{NAME}3")
    press(page, "Rules")
    expect(page.get_by_role("dialog")).to_contain_text("4 players")
    press(page, "Close", "Menu")
    page.get_by_role("radio", name="the screen").check()
    press(page, "← Back to the game")
    play_out(page, ["B", "S"])

    page.get_by_role("group", name="Ben").get_by_role("radio", name="4 good").check()
    page.get_by_label("Anything to tell the designer?").fill(NOTE)
    page.reload()
    path, rows = saved_log(page, tmp_path)
    assert [rows[0][column] for column in ("player", "spins", "banked", "thrown")] == [
        f"'{NAME}",
        "Gimel Gimel Hey",
        "3",
        "table",
    ]
    assert float(rows[0]["seconds"]) > 0
    assert (rows[3]["bot"], rows[3]["seconds"], rows[-1]["notes"]) == ("best-ev", "", f"'{NOTE}")
    assert [(row["player"], row["fun"]) for row in rows if row["fun"]] == [("Ben", "4")]
    evening = ds.playtest(ds.Dreidel(ante=3), path)
    assert (evening.games, len(evening.problems)) == (1, 0)


def test_farkle_with_picks_by_keyboard_and_with_motion(phone, tmp_path):
    game = ds.load(f"{EXAMPLES / 'farkle.py'}:farkle").with_rules(target=400, limit=450, to_open=200)
    page = open_page(phone, ds.play(game, "best-ev").save(tmp_path / "game.html"))
    page.emulate_media(reduced_motion="no-preference", color_scheme="dark")
    page.get_by_role("radio", name="real dice").check()
    press(page, "Start the game")
    page.keyboard.type("152346")
    page.get_by_role("button", name="Take 100, roll on").press("Enter")
    page.keyboard.type("15234")
    press(page, "Bank 250", "Menu")
    page.get_by_role("radio", name="the screen").check()
    press(page, "← Back to the game")
    while not page.wait_for_selector(".ending, main:not(.busy) .controls button").evaluate(
        "each => each.matches('.ending')"
    ):
        page.locator(".controls > button, .ways button").first.click()
    path, rows = saved_log(page, tmp_path)
    assert (rows[0]["rolls"], rows[0]["picks"]) == ("'1 2 3 4 5 6 | 1 2 3 4 5", "1 2")
    assert ds.playtest(game, path).problems.empty


class Turn(NamedTuple):
    winnings: int = 0
    score: int = 0


@ds.push_your_luck(players=2, target=4)
def sinking(turn: Turn, dice):
    return ds.Bust(keep=-1) if dice.roll(2) == 1 else turn._replace(winnings=turn.winnings + 1)


def test_games_that_stop_early_keep_what_people_said(phone, tmp_path):
    page = open_page(phone, ds.play(sinking).save(tmp_path / "game.html"))
    page.get_by_role("radio", name="real dice").check()
    press(page, "Start the game", "Menu", "Stop this game here")
    page.get_by_role("group", name="Player 2").get_by_role("radio", name="1 dull").check()
    page.get_by_label("Anything to tell the designer?").fill("The rules lost us")
    press(page, "Play again")
    play_out(page, ["1"])  # down through the lowest score that the page holds
    expect(page.locator(".story")).to_contain_text("than the page was made for")
    evening = ds.playtest(sinking, saved_log(page, tmp_path)[0])
    assert (evening.games, evening.totals["busts"], len(evening.problems)) == (1, 22, 0)
    assert "Player 2 gave it 1 for fun. A note says: 'The rules lost us'" in str(evening)


def test_trips_and_traps_with_real_dice_and_in_two_tabs(phone, tmp_path):
    file = ds.play(ds.Traps(markers=2)).save(tmp_path / "game.html")
    page, other = open_page(phone, file), open_page(phone, file)
    page.bring_to_front()
    page.get_by_role("radio", name="real dice").check()
    press(page, "Start the game")
    for roll in ("7", "12", "00", "50", "13", "99"):
        page.keyboard.type(f"{roll}\n")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Player 1\u2069 to play")
    for roll in ("8", "60", "7", "9"):
        page.keyboard.type(f"{roll}\n")
    expect(other.get_by_role("heading", level=1)).to_contain_text("Player 1\u2069 wins!")
    path, rows = saved_log(page, tmp_path)
    assert [row["roll"] for row in rows] == ["7", "12", "100", "50", "13", "99", "8", "60", "7", "9"]
    evening = ds.playtest(ds.Traps(markers=2), path)
    assert (evening.results.winner.tolist(), len(evening.problems)) == (["Player 1"], 0)


def test_hells_in_a_notebook_from_both_sides(phone, tmp_path):
    game = ds.Hells(length=3, layers=4, guess_limit=5)
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{ds.play(game, "minimax")._repr_html_()}', "utf-8")
    page = phone.new_page()
    page.goto((tmp_path / "notebook.html").as_uri())
    frame = page.frames[1]
    press(frame, "Start the game", "4 Phlegethos", "2 Dis", "2 Dis", "Hide it")
    expect(frame.get_by_role("heading", level=1)).to_contain_text("Bot 1\u2069 wins!")
    press(frame, "Change seats", "⇅ Swap seats", "Start the game")
    while frame.wait_for_selector(".ending, .layers").evaluate("each => !each.matches('.ending')"):
        expect(frame.locator(".secret")).to_have_count(0)
        page.keyboard.type("112\n")
    with page.expect_download() as download:
        press(frame, "Save or share the log")
    download.value.save_as(tmp_path / "log.csv")
    evening = ds.playtest(game, tmp_path / "log.csv")
    assert (evening.games, len(evening.problems)) == (2, 0)


def test_a_phone_shares_the_log_and_a_viewer_with_no_storage_says_so(phone, tmp_path):
    phone.add_init_script(
        """
        Object.defineProperty(window, "localStorage", { get() { throw new DOMException("no", "SecurityError"); } });
        navigator.canShare = () => true;
        navigator.share = async ({ files }) => window.shared = await files[0].text();
        """
    )
    page = open_page(phone, ds.play(ds.Traps(markers=1, die=6)).save(tmp_path / "game.html"))
    expect(page.get_by_text("This viewer cannot keep your games")).to_be_visible()
    press(page, "Start the game")
    play_out(page, ["R"])
    press(page, "Save or share the log")
    assert page.wait_for_function("window.shared").json_value().startswith("game,player,roll")
