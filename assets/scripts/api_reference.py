"""Write the API reference, as Markdown, from the numpydoc docstrings of `helpers`."""

import doctest
import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import helpers
from helpers import plots

# Each public name goes in the first group whose pattern matches the name of its module.
GROUPS = {
    "Data": "datasets",
    "Bases and formula terms": "bases|formula",
    "Smoothers": "smooth",
    "Additive models": "gam",
    "Trees and forests": r"helpers\.(tree|forest)",
    "Tuning": "tuning",
    "Plots": "plots",
    "Other names": "",
}
LIBRARIES = {
    "plt": "import matplotlib.pyplot as plt",
    "Figure": "from matplotlib.figure import Figure",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
}


def public_names() -> dict[str, Any]:
    """Everything that the reference covers, under the name that a user types."""
    names = {name: getattr(helpers, name) for name in helpers.__all__}
    return names | {f"plots.{name}": getattr(plots, name) for name in plots.__all__}


def signature(name: str, function: Callable[..., Any]) -> str:
    """The call with its defaults. The types are in the list of parameters."""
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return f"{name}{inspect.Signature(bare)}".replace("'", '"')


def example(text: str, owner: Any) -> str:
    """A doctest as code to paste: the imports that its module gave it, and results as comments."""
    steps = doctest.DocTestParser().get_examples(text)
    code = "".join(step.source + textwrap.indent(step.want, "#> ") for step in steps)
    code = re.sub(r"^from helpers import .*\n", "", code, flags=re.M)
    words = set(re.findall(r"(?<![\w.])\w+(?=[.(])", code))
    imports = [line for alias, line in LIBRARIES.items() if alias in words and line not in code]
    for module in [helpers, plots] if "plots" in owner.__module__ else [helpers]:
        if used := sorted(words & set(module.__all__)):
            imports.append(f"from {module.__name__} import {', '.join(used)}")
    return "\n".join([*imports, "", code]).strip()


def definitions(text: str) -> str:
    """A section such as Parameters, as a definition list."""
    items = []
    for head, body in re.findall(r"^(\S.*)((?:\n +.*)*)", text, flags=re.M):
        names, _, kind = head.partition(" : ")
        items.append(f"`{names}` [{kind}]{{.api-type}}\n:   {' '.join(body.split())}")
    return "\n\n".join(items)


def docstring(owner: Any) -> Iterator[str]:
    """A docstring's paragraphs and sections."""
    summary, *sections = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(owner) or "", flags=re.M)
    yield summary
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        yield f"[{title}]{{.api-label}}"
        if title == "Examples":
            yield f"```python\n{example(text, owner)}\n```"
        else:
            yield text if title == "Notes" else definitions(text)


def entry(name: str, owner: Any) -> Iterator[str]:
    """One class or function."""
    yield f"### {name} {{#{name.replace('.', '-')}}}"
    if not (inspect.isclass(owner) and issubclass(owner, Warning)):
        call = textwrap.fill(signature(name, owner), 88, subsequent_indent="    ")
        yield f"```python\n{call}\n```"
    yield from docstring(owner)
    members = inspect.getmembers(owner, inspect.isfunction) if inspect.isclass(owner) else []
    methods = [(n, m) for n, m in members if n[0] != "_" and m.__module__.startswith("helpers")]
    if methods:
        yield "[Methods]{.api-label}"
    for method_name, method in methods:
        text = textwrap.indent("\n\n".join(docstring(method)), "    ").strip()
        yield f"`{signature(method_name, method)}`\n:   {text}"


def reference() -> str:
    """The whole reference."""
    groups: dict[str, list[str]] = {title: [] for title in GROUPS}
    for name, owner in public_names().items():
        title = next(t for t, pattern in GROUPS.items() if re.search(pattern, owner.__module__))
        groups[title] += entry(name, owner)
    return "\n\n".join("\n\n".join([f"## {t}", *parts]) for t, parts in groups.items() if parts)
