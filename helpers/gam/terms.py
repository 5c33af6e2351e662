"""Reading a GAM's terms, such as ``"s(age, df=5) + education"``. Nothing is evaluated."""

import ast
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

# The arguments of each kind of term, in the order in which they may be given without a name.
ARGUMENTS = {
    "s": ("df",),
    "lo": ("span", "degree"),
    "ns": ("df", "knots"),
    "bs": ("df", "knots", "degree"),
    "poly": ("degree",),
    "cut": ("n_bins", "breaks"),
}
_FORM = (
    'Write the terms as in "s(year, df=4) + lo(age, span=0.5) + ns(z, df=3) + education", '
    "with `backticks` round odd column names, and pass the outcome as y in fit(X, y)."
)
_COLUMN = re.compile(
    r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|`([^`]+)`|(?<![\w.])([^\W\d][\w.]*+)(?!\s*[(=])""",
)


@dataclass(frozen=True)
class Term:
    """One summand of a GAM. `function` is empty for a linear or categorical term."""

    label: str
    names: tuple[Hashable, ...]
    function: str = ""
    options: dict[str, Any] = field(default_factory=dict)


def _summands(node: ast.expr) -> list[ast.expr]:
    found = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        found.append(node.right)
        node = node.left
    return [node, *reversed(found)]


def _term(node: ast.expr) -> Term:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return Term(node.value, (node.value,))
    if not (isinstance(node, ast.Call) and (function := ast.unparse(node.func)) in ARGUMENTS):
        raise ValueError(f"{ast.unparse(node)} is not a column or one of {', '.join(ARGUMENTS)}")
    given = [ast.literal_eval(argument) for argument in node.args]
    names = tuple(value for value in given if isinstance(value, str))
    allowed, unnamed = ARGUMENTS[function], given[len(names) :]
    options = dict(zip(allowed, unnamed, strict=False))
    options |= {str(word.arg): ast.literal_eval(word.value) for word in node.keywords}
    if not names or (len(names) > 1 and function != "lo") or list(names) != given[: len(names)]:
        raise ValueError(f"{function}() starts with one column; only lo() takes several")
    if len(options) < len(unnamed) + len(node.keywords) or not set(options) <= set(allowed):
        raise ValueError(f"{function}() takes {' and '.join(allowed)}, each at most once")
    inside = ", ".join([*names, *(f"{key}={value}" for key, value in options.items())])
    return Term(f"{function}({inside})", names, function, options)


def parse_terms(text: str) -> list[Term]:
    """Split `text` into terms.

    >>> [term.label for term in parse_terms("s(age, 5) + `job class`")]
    ['s(age, df=5)', 'job class']
    """
    try:
        if not isinstance(text, str) or "~" in _COLUMN.sub("", text):
            raise ValueError("they are one string, with no outcome and no ~")
        # Column names become strings, so that Solar.R or class is no trouble to Python's parser.
        quoted = _COLUMN.sub(lambda match: match[1] or repr(match[2] or match[3]), text)
        terms = [_term(node) for node in _summands(ast.parse(f"({quoted})", mode="eval").body)]
    except (SyntaxError, ValueError) as error:
        cause = "" if isinstance(error, SyntaxError) or "malformed" in str(error) else f": {error}"
        raise ValueError(f"Cannot read the terms {text!r}{cause}. {_FORM}") from None
    seen = [term.names for term in terms]
    if repeated := [names for names in seen if seen.count(names) > 1]:
        raise ValueError(f"Column {repeated[0][0]!r} has two terms. A curve includes its line.")
    return terms
