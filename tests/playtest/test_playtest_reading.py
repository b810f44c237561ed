"""Files as people keep them give the result of a clean one, or a message with the row, column and cause."""

import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

import dreidel_sim as ds
from dreidel_sim._playtest.reading import sheets

pytestmark = pytest.mark.usefixtures("few_evenings", "no_review")
HEAD = "game,player,spins,banked / "


def workbook(**tables):
    book, content = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def essence(found):
    return (
        found.totals,
        found.metrics.to_csv(),
        found.results.drop(columns=["row", "file"]).to_csv(),
        len(found.problems),
    )


def test_the_spreadsheet_sample_is_the_clean_one(logs):
    clean, saved = (ds.playtest("dreidel", logs / name) for name in ("dreidel.csv", "dreidel-spreadsheet.csv"))
    assert essence(saved) == essence(clean)
    assert saved.results.row[0] == 4


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("sep=;\n" + text.replace(",", ";")).encode(),
        lambda text: text.replace(",", " ,\xa0").upper().encode(),
        lambda text: text.replace("S", "ש").replace("G", "ג").encode("cp1255"),
        lambda text: "".join(f",{line},,\n,,,\n" for line in text.splitlines()).encode(),
        lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines()).encode(),
        lambda text: text.replace("\n4,A", "\ngame,player,spins,banked\n4,A").encode() + b"Total,,,90\n",
        lambda text: text.replace("game,", "Game #,").replace("banked", "Banked (gelt)").encode(),
        lambda text: text.replace(",3\n", ",3.0\n").replace("\n2,B", "\n2.0,B").encode(),
        lambda text: workbook(
            Notes=[["Good fun"]], Log=[["Game night"], [], *(x.split(",") for x in text.split("\n"))]
        ),
    ],
)
def test_other_ways_to_save_a_log(logs, check, save):
    clean = logs / "dreidel.csv"
    assert essence(check("dreidel", save(clean.read_text()))) == essence(ds.playtest("dreidel", clean))


@pytest.mark.parametrize(
    ("names", "page"),
    [
        ("Zoë,José,Müller", "cp1252"),
        ("דנה,אברהם", "cp1255"),
        ("Анна,Борис", "cp1251"),
        ("Michał,Śliwa", "cp1250"),
        ("Łukasz,Ola", "cp1250"),
        ("Ann,£5", "cp1252"),
        ("さくら,太郎", "cp932"),
        ("민준,서연", "cp949"),
    ],
)
def test_code_pages_are_told_from_the_names_and_owned_up_to(check, names, page):
    log = "game,player,banked\n" + "".join(f"1,{name},4\n" for name in names.split(","))
    found = check("dreidel", log.encode(page))
    assert list(found.players.player) == names.split(",")
    assert "code page" in found.notes[0] and "encoding=" in found.notes[0]


def test_one_name_typed_three_ways_is_one_player(check):
    found = check("dreidel", "game,player,banked / 1,O'Neil,1 / １,B,1 / 1,o’neil.,1 / 1,B,1 / 1, Ｏ'Neil,6")
    assert list(found.players.turns) == [3, 2] and list(found.results.winner) == ["O'Neil"]


def test_an_encoding_can_be_given(check):
    too_short_to_tell = "game,player,banked\n1,太郎,4\n1,花子,6".encode("cp932")
    assert list(check("dreidel", too_short_to_tell, encoding="cp932").players.player) == ["太郎", "花子"]
    log = "game,player,banked\n1,Νίκος,4\n1,Ελένη,6".encode("cp1253")
    assert list(check("dreidel", log, encoding="cp1253").players.player) == ["Νίκος", "Ελένη"]
    with pytest.raises(ds.InputError, match="Unknown encoding"):
        check("dreidel", log, encoding="greeek")


def test_an_error_names_the_code_page_that_was_assumed(check):
    tally = "face,count\nנ,10\nג,20\nה,30\nש,40\nX,1\n"
    with pytest.raises(ds.InputError, match=r"(?s)is not a face.*code page \w+ was assumed.*encoding="):
        check("spins", tally.encode("cp1255"))
    with pytest.raises(ds.InputError, match="is not a face") as refusal:
        check("spins", tally.encode())
    assert "code page" not in str(refusal.value)


def test_a_workbook_turns_codes_and_rolls_into_numbers(check):
    header = ["Game", "Secret", "Guess", "Devils", "Demons"]
    rows = [[1.0, 1234.0, "1,122", 1, 1.0], [None, None, "Avernus Dis Minauros Phlegethos", 4, 0]]
    assert list(check("hells", workbook(Log=[header, *rows])).results.winner) == ["guesser"]
    day = datetime.date(2024, 12, 26)
    rolls = [["game", "player", "roll"], [day, "A", 5], [None, "B", 99.0], [None, "A", 0]]
    found = check(ds.Traps(markers=1), workbook(Log=rolls))
    assert list(found.results.winner) == ["B"]
    assert "read as 100" in found.notes[0]


def test_several_sheets_need_a_choice(check):
    tally = workbook(Wood=[["face", "count"], ["Nun", 3]], Clay=[["face", "count"], ["Hey", 5]])
    with pytest.raises(ds.InputError, match=r"'Wood', 'Clay'.*sheet="):
        check("spins", tally)
    assert check("spins", tally, sheet="clay").totals == {"spins": 5}


def test_rows_are_counted_as_a_spreadsheet_does(check):
    log = 'Title\n\ngame,player,banked,notes\n1,A,4,"two\nlines"\n\n1,B,12,\n'
    assert list(check("dreidel", log, players=3).problems.row) == [6]


@pytest.mark.parametrize(
    ("game", "content", "message"),
    [
        ("dreidel", HEAD + "1,A,GGH,3 / 1,B,GXH,2", r"row 3, column C \(spins\): 'gxh' is not a face"),
        ("dreidel", HEAD + "1,A,GGH,2.5", r"row 2, column D \(banked\): '2.5' is not a whole"),
        ("dreidel", HEAD + "1,A,,", r"row 2, column D \(banked\): the turn is empty"),
        ("dreidel", HEAD + "1,,GGH,3", r"row 2, column B \(player\): the cell is empty"),
        ("dreidel", HEAD + ",A,GGH,3", r"row 2, column A \(game\): the cell is empty"),
        ("dreidel", HEAD + "1,A,GGH,3 / 2,A,GGH,3 / 1,B,GGH,3", "row 4.*game 1 began at row 2"),
        ("dreidel", HEAD + '1,A,GGH,3 / 1,"B,GGH,3 / 1,C,GGH,3', "row 3.*quotation mark"),
        ("dreidel", HEAD + '1,A,GGH,3 / ",B,GGH,3 / ",C,GGH,3', "row 3.*quotation mark"),
        ("dreidel", HEAD + "1,A,GGH,3 / 1;B;GGH;3", "row 3.*a whole row"),
        ("dreidel", "game,player,spins / 1,A,G,G,H", r"row 2, column C \(spins\): 'G' runs on"),
        ("dreidel", "game,player,banked,Banked / 1,A,3,4", "C and D are both headed"),
        ("dreidel", "game,player,banked,players / 1,A,3,3 / 1,B,3,4", r"row 3, column D \(players\)"),
        ("dreidel", HEAD + "#REF!,A,GGH,3", "row 2.*names no game"),
        ("dreidel", HEAD, "no rows"),
        ("dreidel", "", "is empty"),
        ("dreidel", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
        ("dreidel", b"PK\x03\x04 broken", "damaged"),
        ("traps", HEAD + "1,A,GGH,3", "row 1: the header has no column 'roll'"),
        ("traps", "game,player,roll / 1,A,101", r"row 2, column C \(roll\).*die=N"),
        ("traps", workbook(L=[["game", "player", "roll"], [1, "A", datetime.date(2024, 1, 2)]]), "row 2.*a date"),
        ("traps", workbook(L=[["game", "player", "roll"], [1, "A", 5], ["=A2+1", "A", 5]]), "row 3.*a formula"),
        ("hells", "game,secret,guess,devils,demons / 1,1234,123,0,0", r"row 2, column C \(guess\)"),
        ("hells", "game,secret,guess,devils,demons / 1,1234,1234,4,0 / 2,,1234,0,0", "row 3.*no secret"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(check, game, content, message):
    with pytest.raises(ds.InputError, match=message):
        check(game, content)


def test_a_log_past_the_limit_is_refused(check, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 200)
    assert check("spins", "face" + "\nN" * 199).totals == {"spins": 199}
    for content in ("face" + "\nN" * 300, workbook(Log=[["face"]] + [["N"]] * 300)):
        with pytest.raises(ds.InputError, match="at most 200 rows"):
            check("spins", content)


@pytest.mark.parametrize("names", ["bulls,cows", "Black,White", "Black pegs,White pegs"])
def test_other_names_for_devils_and_demons(logs, check, names):
    found = check("hells", (logs / "bulls-and-cows.csv").read_text().replace("bulls,cows", names))
    assert (found.games, list(found.results.winner), len(found.problems)) == (1, ["guesser"], 0)


@pytest.mark.parametrize("number", [1, 1.2])
def test_an_answer_that_became_a_number_gets_advice_that_works(check, number):
    header = ["game", "secret", "guess", "answer"]
    with pytest.raises(ds.InputError, match=r"row 2.*a spreadsheet makes a number.*as in 1 0"):
        check("hells", workbook(Log=[header, [1, 1234, 1567, number]]))
    assert check("hells", workbook(Log=[header, [1, 1234, 1567, "1 0"]])).problems.empty


def test_other_workbooks_are_named_for_what_they_are(check):
    def archive(files):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as zipped:
            for name, text in files.items():
                zipped.writestr(name, text)
        return content.getvalue()

    with pytest.raises(ds.InputError, match=r"OpenDocument spreadsheet \(.ods\).*xlsx or CSV"):
        check("spins", archive({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": ""}))
    with pytest.raises(ds.InputError, match="Strict Open XML"):
        check(
            "spins", archive({"xl/workbook.xml": '<workbook xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main"/>'})
        )
