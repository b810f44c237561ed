"""The page model that the report and the playtest page share."""

import re

from dreidel_sim._output.page import Bullets, Card, Code, Folded, Line, Page, Remark, Section, Table, Verdict


def test_every_kind_of_text_is_escaped():
    evil = '"><script>'
    wide = Table([evil] * 9, [[evil] * 9], evil)
    blocks = [evil, wide, Code(evil), Remark(evil), Bullets([evil]), Section(evil, [evil]), Folded(evil, [evil])]
    card = Card(evil, evil, blocks, evil)
    verdict = Verdict(evil, evil, [Line(evil, evil, evil, section=[evil])], blocks)
    page = Page(evil, evil, [verdict], [Section(evil, [*blocks, card])], blocks)
    for text in (page.html().decode(), page.notebook_html(), card.html().decode()):
        assert "<script" not in text and "&lt;script&gt;" in text


def test_the_verdict_and_the_contents_link_to_their_sections():
    verdict = Verdict("Game", "", [Line("Fair", "No", "Seat 1 wins.", "bad", ["Game", "Is it fair?"])])
    page = Page("Report", "", [verdict], [Section("Game", [Section("Is it fair?", ["The detail."])])], ["Seed 1"])
    text = page.html().decode()
    assert re.findall(r'href="#([^"]+)"', text) == ["game-is-it-fair", "game", "game-is-it-fair"]
    assert re.findall(r'id="([^"]+)"', text) == ["game", "game-is-it-fair"]
    assert re.search(r"<details>.*Seed 1.*</details>", text, re.S)
    assert page.verdict_text() == "Game\n  Fair  No. Seat 1 wins."
    assert "The detail." in page.text() and "Seed 1" not in page.text()


def test_a_long_card_is_cut_into_columns_and_loses_no_row():
    def card(pots):
        return Card("Stop card", "Game", [Table(["Pot", "Bank at"], [[pot, "5 or more"] for pot in range(pots)])])

    assert (card(30).columns, card(30).scale) == (1, 1)
    assert card(150).columns > 1 and card(150).scale > 0.75
    assert re.findall(r"<tr><td[^>]*>(\d+)<", card(150).html().decode()) == [str(pot) for pot in range(150)]


def test_each_showing_in_a_notebook_keeps_its_own_links():
    verdict = Verdict("Game", "", [Line("Fair", "No", "Seat 1 wins.", "bad", ["Is it fair?"])])
    page = Page("Report", "", [verdict], [Section("Is it fair?", ["The detail."])])
    first, second = page.notebook_html(), page.notebook_html()
    ids = [set(re.findall(r'id="([^"]+)"', text)) for text in (first, second)]
    assert [set(re.findall(r'href="#([^"]+)"', text)) for text in (first, second)] == ids
    assert ids[0] and not ids[0] & ids[1]


def test_a_name_alone_runs_right_to_left():
    sentence = "דנה בת-אל, אבי: 3 gelt."
    text = Page("Playtest", sections=[Section("Misplays", [sentence, Table(["What"], [[sentence]])])]).html().decode()
    assert text.count("<bdi>דנה בת-אל</bdi>, <bdi>אבי</bdi>: 3 gelt.") == 2 and "dir=" not in text
