"""Periods and amounts as people type them."""

import pytest

from onrecord.records import typed

PERIODS = {
    "2027-03-31": ["2027-Q1", "2027Q1", "Q1 2027", "q1/2027", "March 2027", "Mar. 2027", "2027-03", "3/2027"],
    "2027-06-30": ["H1 2027", "end of June 2027", "June of 2027", "2027 June"],
    "2027-12-31": ["2027", "end of 2027", "By the  end of 2027", "EOY 2027", "in 2027", "year-end 2027"],
    "2028-02-29": ["February 2028"],
    "2027-03-05": ["5 March 2027", "2027-03-05", "March 5, 2027"],
}


@pytest.mark.parametrize(("text", "day"), [(text, day) for day, texts in PERIODS.items() for text in texts])
def test_a_deadline_is_a_day_or_the_end_of_a_period(text, day):
    assert typed.deadline(text).isoformat() == day


@pytest.mark.parametrize("text", ["2027-Q5", "2027-13", "spring 2027", "March", "end of", "27", "9999", ""])
def test_what_is_no_deadline(text):
    with pytest.raises(ValueError, match=r"whole date|years"):
        typed.deadline(text)


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("1.2k", None, 1200),
        ("1.1K", None, 1100),
        ("2 million", None, 2e6),
        ("0.5bn", None, 5e8),
        ("−3", None, -3),
        ("3,5", None, 3.5),
        ("0,125", None, 0.125),
        ("1,200,000", None, 1_200_000),
        ("1,200.5", None, 1200.5),
        ("1e-3", None, 0.001),
        ("4%", "%", 4),
        ("$1.2k", "$", 1200),
        ("5m", None, 5e6),
        ("5 m", "m", 5),
    ],
)
def test_an_amount(text, unit, value):
    assert typed.amount(text, unit) == value


@pytest.mark.parametrize("text", ["1,200", "nan", "inf", "4%", "3 ferries", "1.2.3", "k", "", "1e999"])
def test_what_is_no_amount(text):
    with pytest.raises(ValueError, match=r"could be 1200 or 1\.200|not a number"):
        typed.amount(text)
