"""However a tally is laid out, each dreidel gets its own counts."""

import pytest

import dreidel_sim as ds


def counts(found):
    """Of Nun, Gimel, Hey and Shin, for each dreidel."""
    faces = found.metrics.dropna(subset="face").fillna({"dreidel": ""})
    return {name: list(rows["count"]) for name, rows in faces.groupby("dreidel", sort=False)}


@pytest.mark.parametrize(
    ("file", "right"),
    [
        ("two-dreidels.csv", {"Wood": 36, "Clay": 36}),
        ("column-each.csv", {"Wood": 1.733, "Clay": 51.933, "Tin": 5.24}),
        ("faces-across.csv", {"Maple": 22.255}),
        ("pei.csv", {None: 22.255}),
    ],
)
def test_each_dreidel_has_its_own_test(logs, file, right):
    tests = ds.playtest("spins", logs / file).metrics.query("metric == 'chi_square'")
    assert dict(zip(tests.dreidel, tests.value, strict=True)) == pytest.approx(right, abs=5e-4)


@pytest.mark.parametrize(
    "content",
    [
        "Nun / nisht / נ / Gimel / ה / Pê",
        "Spins / face / NNN / g-h / shtel",
        "spin,face / 1,N / 2,N / 3,N / 4,G / 5,H / 6,S",
        "spins,result / 1,N / 2,N / 3,N / 4,G / 5,H / 6,S",
        "n,face / 1,N / 2,N / 3,N / 4,G / 5,H / 6,S",
        "1,N / 2,N / 3,N / 4,G / 5,H / 6,S",
        "N,1 / N,2 / N,3 / G,4 / H,5 / S,6",
        "26 Dec,N / 26 Dec,N / 26 Dec,N / 27 Dec,G / 27 Dec,H / 27 Dec,pei",
        "N,N,N / G,H,S",
        "G,H,S / N,N,N",
        "N,G,H,N,S,N",
        "Spin 1,Spin 2,Spin 3 / N,N,N / G,H,S",
        "game,player,spins,banked / 1,Sam,NNN,0 / 1,Gil,GHS,1",
        "player,face / S,N / G,N / S,N / G,G / S,H / G,S",
        "Our dreidel / Nun;3 / ganz;1 / halb;1 / פ;1",
        "3,Nun / 1,Gimel / 1,Hey / 1,Shin",
        "Face,Spins / Nun,2 / Gimmel,1 / Hei,1 / Shin,1 / nit,1 / Total,6",
        "face,count,% / Nun,3,50 / Gimel,1,17 / Hey,1,17 / Shin,1,17",
        "Date,face,count / 26.12.2024,Nun,2 / 26.12.2024,Gimel,1 / 27.12.2024,Nun,1 / ,Hey,1 / ,Shin,1",
        "Nun,Gimel,Hey,Shin / 3,1,1,1",
        "Our tally / נ;ג;ה;פ;Total / 3;1;1;1;6",
        "Date,Nuns,Gimels,Heys,Shins / 2024-12-26,2,0,1,0 / 2024-12-27,1,1,0,1 / Total,3,1,1,1",
        "#,n,Nun (נ),Gimel (ג),Hey (ה),Shin (ש),Nun % / 1,3,2,0,1,0,67 / 2,3,1,1,0,1,33",
    ],
)
def test_forms_of_one_dreidel(check, content):
    assert counts(check("spins", content)) == {"": [3, 1, 1, 1]}


@pytest.mark.parametrize(
    "content",
    [
        "Dreidel name,face / Wood,N / Clay,G / wood,N / Clay,S / Wood,H / Clay,G / Clay,G",
        "Material,spins / Wood,NN / Wood,H / Clay,GG / Clay,GS",
        "dreidel,face,count / Wood,Nun,2 / ,Hey,1 / Clay,Gimel,3 / ,Shin,1",
        "Wood,Nun,2 / Wood,Hey,1 / Clay,Gimel,3 / Clay,Shin,1",
        "#;Wood;Clay / 1;N;G / 2;N;G / 3;H;G / 4;;S",
        "Our spins / Spin,Wood,Clay,notes / 1,N,G, / 2,N,G,he / 3,H,G, / 4,,S,",
        "face,Wood,Clay,Total / Nun,2,0,2 / Gimel,0,3,3 / Hey,1,0,1 / Shin,0,1,1 / Total,3,4,7",
        ",Wood,Clay / Nun,2,0 / Gimel,0,3 / Hey,1,0 / Shin,0,1",
        ",N,G,H,S / Wood,2,0,1,0 / Clay,0,3,0,1 / Total,2,3,1,1",
        "Date,Top,N,G,H,S / 26 Dec,Wood,2,0,0,0 / 26 Dec,Clay,0,3,0,1 / 27 Dec,Wood,0,0,1,0",
        "game,player,spins,dreidel / 1,A,NNH,Wood / 1,B,GGGS,Clay",
    ],
)
def test_forms_of_two_dreidels(check, content):
    assert counts(check("spins", content)) == {"Wood": [2, 0, 1, 0], "Clay": [0, 3, 0, 1]}


def test_a_games_log_can_name_its_dreidels(check, few_evenings, no_review):
    faces = check("dreidel", "game,player,spins,dreidel / 1,A,NNH,Wood / 1,B,SSS,Clay / 1,A,NNN,Wood").faces
    assert list(faces.query("metric == 'nun_share'")[["dreidel", "count"]].itertuples(index=False)) == [
        ("Wood", 5),
        ("Clay", 0),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("face,count / Nun,1.000", "could be 1 or 1000"),
        ("face,Anzahl / Nun,30 / Hey,20", "column B: these look like counts"),
        ("face,count / Nun,0", "no spins"),
        ("face / X / N / G", "row 2.*'x' is not a face"),
        ("Wood,Clay / N,G / H,X / S,S", r"row 3, column B \(Clay\)"),
        ("N,G,H,S / 3,,1,1", r"row 2, column B \(G\): the cell is empty"),
        ("N,G,H,S / 3,about 4,1,1", r"row 2, column B \(G\): 'about 4' is not a whole"),
        ("Dreidel,Nun,Gimel,Hey,Shin", "no rows under it"),
        ("face,count,face,count / Nun,3,Nun,5 / Hey,4,Hey,1", "side by side"),
        ("dreidel,face / ,N / Wood,G", "row 2.*which dreidel"),
        ("hello / world", "no header"),
    ],
)
def test_what_cannot_be_read_is_named(check, content, message):
    with pytest.raises(ds.InputError, match=message):
        check("spins", content)


def rolled(found):
    faces = found.metrics.dropna(subset="face").fillna({"die": ""})
    return {name: dict(zip(rows.face, rows["count"], strict=True)) for name, rows in faces.groupby("die", sort=False)}


def test_a_numbered_die(logs):
    found = ds.playtest("dice", logs / "d6.csv")
    values = found.metrics.set_index("metric").value
    assert (values.chi_square, values.p_value) == pytest.approx((10.52, 0.0618), abs=5e-5)
    assert found.totals == {"rolls": 1500} and "No sign of bias" in str(found)


@pytest.mark.parametrize(
    "content",
    [
        "face,count / 1,3 / 2,1 / 3,0 / 4,2",
        "Our d4 / Roll;Times / 4;2 / 1;3 / 2;1 / Total;6",
        "Pips,Frequency / 1,3 / 2,1 / 3,0 / 4,2",
        "Die,Count / 1,3 / 2,1 / 3,0 / 4,2",
        "1,2,3,4 / 3,1,0,2",
        "Date,1s,2s,3s,4s,Total / 26 Dec,2,1,0,0,3 / 27 Dec,1,0,0,2,3",
        "roll / 1 / 4 / 1 / 2 / 4 / 1",
        "1 / 4 / 1 / 2 / 4 / 1",
        "4,1,1 / 2,4,1",
        "rolls / 1 4 1 / 2 4 1",
        "roll,result / 1,1 / 2,4 / 3,1 / 4,2 / 5,4 / 6,1",
    ],
)
def test_forms_of_one_die(check, content):
    assert rolled(check("dice", content)) == {"": {"1": 3, "2": 1, "3": 0, "4": 2}}


@pytest.mark.parametrize(
    "content",
    [
        "die,face,count / Red,1,2 / ,2,0 / ,3,1 / Blue,1,0 / ,2,1 / ,3,2",
        "face,Red,Blue / 1,2,0 / 2,0,1 / 3,1,2",
        "die,1,2,3 / Red,2,0,1 / Blue,0,1,2",
        "Red,Blue / 1,3 / 3,2 / 1,3",
    ],
)
def test_forms_of_two_dice(check, content):
    assert rolled(check("dice", content)) == {"Red": {"1": 2, "2": 0, "3": 1}, "Blue": {"1": 0, "2": 1, "3": 2}}


@pytest.mark.parametrize("header", ["Symbol,Count", "Number rolled,Times,%", "Colour,Frequency"])
def test_counts_beside_faces_in_words_are_not_rolls(check, header):
    assert rolled(check("dice", f"{header} / Ones,3 / Twos,1 / Skull,2")) == {"": {"ones": 3, "twos": 1, "skull": 2}}


@pytest.mark.parametrize("header", ["Symbol,Rolls / ", "Symbol,Seen / ", ""])
def test_numbers_beside_words_are_not_guessed_to_be_rolls(check, header):
    with pytest.raises(ds.InputError, match="could be faces with their counts"):
        check("dice", f"{header}Brain,30 / Feet,17 / Shot,11")


def test_sums_of_dice_are_not_called_an_unfair_die(check):
    sums = "face,count / " + " / ".join(f"{total},{18 - 3 * abs(7 - total)}" for total in range(2, 13))
    with pytest.raises(ds.InputError, match="as the sums of 2 dice do"):
        check("dice", sums)
    assert "is not fair" in str(check("dice", sums, sides=12))


def test_the_sides_of_a_die_can_be_given(check):
    tally = "face,count / Brain,150 / Feet,100 / Shot,50"
    assert "is not fair" in str(check("dice", tally))
    found = check("dice", tally, sides="brain/brain/brain/feet/feet/shot")
    assert found.metrics.set_index("metric").value.chi_square == pytest.approx(0)
    assert list(rolled(check("dice", "roll / 1 / 3", sides=20))[""].values()) == [1, 0, 1] + [0] * 17
    with pytest.raises(ds.InputError, match="has the face '7'"):
        check("dice", "roll / 1 / 7", sides=6)


@pytest.mark.parametrize("content", ["1,235 / 2,248 / 3,246", "Roll,Red,Blue / 1,4,6 / 2,3,3 / 3,6,1"])
def test_a_tally_is_not_guessed_from_a_numbered_list(check, content):
    with pytest.raises(ds.InputError, match="a tally of faces, or a numbered list"):
        check("dice", content)
