"""What the docs point to must exist, and what they show must run."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

ROOT = Path(__file__).parents[1]


def test_each_known_difference_from_r_names_a_test():
    page = (ROOT / "docs/from-r.qmd").read_text(encoding="utf-8")
    rows = re.findall(r"^\| .*", page.split("## Known differences")[1].split("##")[0], re.M)[1:]
    names = [re.search(r"<!-- (\w+) -->", row)[1] for row in rows]
    tests = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    assert names and [name for name in names if f"def {name}(" not in tests] == []


def test_the_example_in_the_readme_runs(capsys):
    (code,) = re.findall(
        r"(?s)```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8")
    )
    exec(code, {})
    assert "s(age, df=5)" in capsys.readouterr().out and len(plt.gcf().axes) == 3
    plt.close()
