"""An rlexp file gives the same session however it was saved, or a message that names the fault."""

import contextlib
import csv

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import lab
from helpers.arguments import InputError
from helpers.lab.session import COLUMNS, as_csv

pytestmark = pytest.mark.lesson("02")

SESSION = lab.simulated_session().assign(subject="Zoë")
CLEAN = as_csv(SESSION)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("rlexp") / "rlexp-Zoë.csv"

    def read_as_file(content, encoding="utf-8"):
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return lab.read_session(path)

    return read_as_file


def changed(column, value, trial=4):
    """The clean file with one cell retyped. Trial 4 is on line 6."""
    table = SESSION.astype(object)
    table.loc[trial, column] = value
    return table.to_csv(index=False)


@settings(max_examples=40)
@given(
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    case=st.sampled_from([str, str.upper, lambda name: f" {name.replace('_', ' ').title()} "]),
    title=st.sampled_from(["", "Bandit task; trial by trial, subject 1\n\n", "sep=;\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    order=st.permutations(COLUMNS),
    index=st.booleans(),
    gaps=st.sets(st.integers(1, 211), max_size=3),
)
def test_a_trip_through_a_spreadsheet_changes_nothing(
    read, separator, decimal, encoding, newline, case, title, quoting, order, index, gaps
):
    table = SESSION[order].rename(columns=case)
    lines = table.to_csv(sep=separator, decimal=decimal, quoting=quoting, index=index).splitlines()
    for gap in gaps:
        lines.insert(gap, separator * 12 * (gap % 2))
    text = (title + "\n".join(lines)).replace("\n", newline)
    pd.testing.assert_frame_equal(read(text, encoding), SESSION)


@pytest.mark.parametrize(
    "columns",
    [
        {"block": SESSION["trial"] % 35},
        {"block": SESSION["trial"] % 35 + 1, "trial": SESSION["trial"] + 1},
        {"block": SESSION["block"] + 1},
        {"max": SESSION["max"] == 1, "notes": "fine, really"},
        {name: SESSION[name].map("{:,.6f}".format) for name in ("rt", "total_reward")},
        {"rt": SESSION["rt"].map("{:,.0f}".format)},
        {"rt": SESSION["rt"].map(lambda rt: f"{rt:,.0f}".replace(",", "\u202f"))},
        {"reward0": SESSION["reward0"].map(lambda r: f"{r}".replace("-", "−"))},
    ],
)
def test_other_labs_conventions_change_nothing(read, columns):
    pd.testing.assert_frame_equal(read(SESSION.assign(**columns).to_csv()), SESSION)


@pytest.mark.parametrize(
    ("name", "encoding"), [("Анна", "cp1251"), ("王小明", "gbk"), ("É", "cp1252")]
)
def test_a_name_in_any_code_page_does_not_spoil_the_numbers(read, name, encoding):
    session = read(CLEAN.replace("Zoë", name), encoding)
    pd.testing.assert_frame_equal(session.assign(subject="Zoë"), SESSION)


def test_sorted_rows_go_back_into_order(read):
    pd.testing.assert_frame_equal(read(SESSION.sort_values("reward").to_csv()), SESSION)


def test_numbers_saved_as_shown_are_still_consistent(read):
    assert read(SESSION.round(0).to_csv())["choice"].equals(SESSION["choice"])


def test_a_missing_reaction_time_is_allowed(read):
    assert read(changed("rt", ""))["rt"].isna().tolist() == [trial == 4 for trial in range(210)]


@pytest.mark.parametrize("column", COLUMNS)
def test_a_missing_column_is_named(read, column):
    with pytest.raises(InputError, match=f"no column {column} "):
        read(SESSION.drop(columns=column).to_csv())


@pytest.mark.parametrize(
    ("column", "value", "told"),
    [
        ("choice", 4, "choice is '4', but must be a whole number from 0 to 3"),
        ("choice", 1.5, "choice is '1.5'"),
        ("choice", "", "choice is empty"),
        ("best_resp", -1, "best_resp is '-1'"),
        ("max", 0, "max is '0', but choice is 2 and best_resp is 2"),
        ("reward", 60, "reward is '60', but choice is 2 and reward2 is 1.67"),
        ("reward1", "3-Apr", "reward1 is '3-Apr', which is not a number"),
        ("reward1", "inf", "reward1 is 'inf'"),
        ("reward1", "1,5", "reward1 is '1,5'"),
        ("total_reward", 500, "total_reward is '500'"),
        ("rt", -3, "rt is '-3', but a reaction time lies between"),
        ("rt", "1e99", "rt is '1e99'"),
        ("reward1", "8,976", "reward1 is '8,976', but this file writes its decimals as in 1.5"),
        ("reward1", 8975787, "reward1 is '8975787', .* decimal mark lost"),
        ("reward1", "TRUE", "reward1 is 'TRUE'"),
        ("reward", 1.874251, "reward is '1.874251'"),
        ("block", 3, "block is '3', which cannot follow 0"),
        ("trial", 3, "trial is '3', which occurs twice"),
        ("subject", "Max", "subject is 'Max'"),
    ],
)
def test_an_impossible_value_is_named_with_its_line(read, column, value, told):
    with pytest.raises(InputError, match=f"rlexp-Zoë.csv, line 6: {told}"):
        read(changed(column, value))


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "no header"),
        (b"PK\x03\x04\x00\x00\x81\xff\x9d" * 50, "save it as CSV"),
        (CLEAN.splitlines()[0], "no trials"),
        (SESSION.drop(index=7).to_csv(), "trial 7 is missing"),
        (SESSION[5:].to_csv(), "Are rows missing"),
        (SESSION[1:].to_csv(), "Are rows missing"),
        (changed("best_resp", 3, trial=0), "line 3: best_resp is '2', but this block's good arm"),
        (changed("rt", "?").replace("?", '"5'), "stray quote below line 5"),
        (CLEAN[: CLEAN.rindex(",", 0, -30)], "line 211: reward. is empty"),
        (CLEAN.replace(".", ","), "more values than columns"),
        (CLEAN.replace("rt\n", "rt,RT\n"), "more than one column rt"),
        (
            SESSION.round()
            .astype({"rt": int})
            .to_csv(float_format="%d")
            .replace(",806", ',"1,806"'),
            "thousands",
        ),
        (CLEAN * 150, "limit of 2 MB"),
    ],
    ids=lambda value: value[:12] if len(value) < 40 else "file",
)
def test_a_file_that_is_no_session_says_why(read, content, told):
    with pytest.raises(InputError, match=told):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nobody\.csv cannot be read"):
        lab.read_session(tmp_path / "nobody.csv")


@given(st.integers(0, 900), st.integers(0, 30), st.binary(max_size=8))
def test_damage_gives_a_session_or_a_refusal(read, start, length, junk):
    content = as_csv(SESSION[:8]).encode()
    with contextlib.suppress(InputError):
        session = read(content[:start] + junk + content[start + length :])
        assert list(session) == COLUMNS
        assert session["choice"].between(0, 3).all()
