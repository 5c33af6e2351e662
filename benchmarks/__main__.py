"""Run the benchmark cases, and write the results into docs/performance.qmd."""

import argparse
import os
import platform
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from benchmarks.harness import Case, compare, follow

TOPICS = ("smoother", "tree", "chapter", "plot")
PAGE = Path(__file__).parents[1] / "docs" / "performance.qmd"
START, END = "<!-- Written by make bench. -->", "<!-- End of what make bench writes. -->"
HEADER = (
    "| Work | Ours | Peers | Speed-up | Target | Answers differ by |\n|---|--:|---|--:|--:|--:|"
)


def duration(seconds: float) -> str:
    amount, unit = (seconds, "s") if seconds >= 0.9995 else (seconds * 1000, "ms")
    return f"{amount:.3g}\N{NO-BREAK SPACE}{unit}"


def table_row(result: dict[str, Any]) -> str:
    case, ratio, gap = result["case"], result["ratio"], result["gap"]
    peers = sorted(result["peers"].items(), key=lambda peer: peer[1])
    cells = [
        case.name,
        duration(result["ours"]),
        ", ".join(f"{name} {duration(seconds)}" for name, seconds in peers),
        f"{ratio:.1f}×" + ("" if ratio >= case.target else " (short)"),
        f"{case.target:g}× {case.against or ''}".strip(),
        "" if case.tolerance is None else f"{gap:.0e}" if gap else "0",
    ]
    return f"| {' | '.join(cells)} |"


def growth_line(name: str, curve: pd.DataFrame) -> str:
    steps, last = (curve / curve.shift()).max(), curve.iloc[-1]
    return (
        f"- {name}: {duration(last['seconds'])} and {last['megabytes']:,.0f} MB at a million rows. "
        f"Ten times the rows cost at most {steps['seconds']:.1f} times the time and "
        f"{steps['megabytes']:.1f} times the memory."
    )


def draw_growth(curves: dict[str, pd.DataFrame], path: Path) -> None:
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    labels = {"seconds": "Time (s)", "megabytes": "Peak memory (MB)"}
    for ax, (column, label) in zip(figure.subplots(1, 2), labels.items(), strict=True):
        for (name, curve), marker in zip(curves.items(), "os^vD<>PX*", strict=False):
            ax.loglog(curve["rows"], curve[column], marker=marker, label=name)
        lowest = min(curve[column][0] for curve in curves.values()) / 2
        ax.loglog(curve["rows"], curve["rows"] / curve["rows"][0] * lowest, "k:", label="Linear")
        ax.set(xlabel="Rows", ylabel=label)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=150)


def write_page(rows: list[str], curves: dict[str, pd.DataFrame]) -> None:
    draw_growth(curves, PAGE.with_name("growth.png"))
    parts = [
        f"Measured on {os.cpu_count()} cores ({platform.system()}, {platform.machine()}) with "
        f"Python {platform.python_version()}.",
        "\n".join([HEADER, *rows]),
        '![Time and memory as the rows grow.](growth.png){fig-alt="Two log-log plots, of time and '
        'of memory against rows, with a line for each model and a dotted line of slope one."}',
        "\n".join(growth_line(name, curve) for name, curve in curves.items()),
    ]
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(START)
    text = "\n\n".join([before + START, *parts, END + rest.partition(END)[2]])
    PAGE.write_text(text, encoding="utf-8")


def main() -> None:
    os.environ["TQDM_DISABLE"] = "1"
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run matching names; write nothing")
    only = parser.parse_args().only
    modules = [import_module(f"benchmarks.{topic}_cases") for topic in TOPICS]
    chosen = [c for m in modules for c in m.CASES if re.search(only, c.name, re.IGNORECASE)]
    if not chosen:
        parser.error(f"no case matches {only!r}")
    rows, curves, wrong = [], {}, []
    print(HEADER)
    for case in chosen:
        if isinstance(case, Case):
            result = compare(case)
            rows.append(table_row(result))
            wrong += [] if result["agrees"] else [case.name]
            print(rows[-1], flush=True)
        else:
            curves[case.name] = follow(case)
            print(growth_line(case.name, curves[case.name]), flush=True)
    if wrong:
        sys.exit(f"The answers disagree: {'; '.join(wrong)}")
    if not only:
        write_page(rows, curves)


if __name__ == "__main__":
    main()
