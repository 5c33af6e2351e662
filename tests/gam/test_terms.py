import pytest

from helpers.gam.terms import parse_terms


def test_arguments_may_be_named_or_not():
    assert parse_terms("s(x, 4) + lo(a, b, 0.3, 2)") == parse_terms(
        "s( x,df = 4 )\n+ lo(a, b, span=.3, degree=2)"
    )


def test_odd_names_are_taken_as_typed():
    terms = parse_terms("s(`a + b (%)`) + Solar.R + class + s + größe + `y ~ 'x'` + ns(`1st`, 2)")
    names = ["a + b (%)", "Solar.R", "class", "s", "größe", "y ~ 'x'", "1st"]
    assert [term.names[0] for term in terms] == names


@pytest.mark.parametrize(
    "text",
    [
        "y ~ s(x)",
        "te(x, z)",
        "log(x)",
        "s(x, k=5)",
        "s(x, 4, df=5)",
        "s(x, df=4, lam=1)",
        "s(a, b)",
        "s()",
        "a * b",
        "a:b",
        "x - 1",
        "ns(x, knots=c(1, 2))",
        "s(x",
        "",
        ".",
        ["s(x)"],
    ],
)
def test_what_cannot_be_read_shows_the_form_to_write(text):
    with pytest.raises(ValueError, match=r"Write the terms as in \"s\(year, df=4\)"):
        parse_terms(text)


def test_terms_are_never_run(tmp_path):
    with pytest.raises(ValueError, match="Cannot read"):
        parse_terms(f"s(x, df=open({str(tmp_path / 'made')!r}, 'w'))")
    assert not list(tmp_path.iterdir())


def test_a_column_gets_one_term():
    with pytest.raises(ValueError, match="'x' has two terms"):
        parse_terms("x + s(x)")


@pytest.mark.parametrize("name", ["it's", 'the "best"', "5' 11\"", "a\\b", "`x`"])
def test_any_name_can_be_written_with_repr(name):
    assert [term.names for term in parse_terms(f"s({name!r}) + z")] == [(name,), ("z",)]
