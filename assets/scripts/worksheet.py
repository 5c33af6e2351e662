"""Make a chapter's worksheet: its set-up and its exercises, without the solutions."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode, v4

EXERCISE = re.compile(r'<div id="exr-[^"]+">\s*#### ')
DIV = re.compile(r"</?div\b")
INTRODUCTION = """# {title}: worksheet

Run the set-up cells, then answer below each exercise. The chapter has the worked solutions.
This notebook runs in any folder once the `curves-and-trees` package is installed."""


def starts_solution(cell: NotebookNode) -> bool:
    """Whether this cell is the heading that a worked solution folds under."""
    return cell.cell_type == "markdown" and cell.source.strip() == "##### Solution"


def exercises(chapter: NotebookNode) -> Iterator[tuple[list[NotebookNode], list[NotebookNode]]]:
    """Each exercise as the cells of its question and the cells of its solution."""
    cells = iter(chapter.cells)
    for cell in cells:
        if cell.cell_type != "markdown" or not EXERCISE.search(cell.source):
            continue
        # The cell may open with the end of what came before.
        opening = cell.source[cell.source.index('<div id="exr-') :]
        inside = [v4.new_markdown_cell(opening)]
        while _open_divs(inside) > 0 and (following := next(cells, None)):
            inside.append(following)
        starts = [i for i, part in enumerate(inside) if starts_solution(part)]
        if len(starts) != 1 or _open_divs(inside) != 0:
            raise ValueError(
                f"{opening.splitlines()[0]} needs one cell that holds only '##### Solution', "
                "and a closing </div> at the end of its last cell."
            )
        yield inside[: starts[0]], inside[starts[0] :]


def _open_divs(cells: list[NotebookNode]) -> int:
    tags = DIV.findall("".join(cell.source for cell in cells if cell.cell_type == "markdown"))
    return tags.count("<div") - tags.count("</div")


def worksheet(chapter: NotebookNode, solved: bool = False) -> NotebookNode:
    """The worksheet, without outputs. `solved` fills in the answers, for the tests to run."""
    title = chapter.cells[0].source.splitlines()[0].removeprefix("# ")
    cells = [v4.new_markdown_cell(INTRODUCTION.format(title=title))]
    cells += [cell for cell in chapter.cells if "setup" in cell.metadata.get("tags", [])]
    for number, (question, solution) in enumerate(exercises(chapter), start=1):
        question[0].source = EXERCISE.sub(f"## Exercise {number}. ", question[0].source)
        in_pencil = question[0].source.startswith(f"## Exercise {number}. Pencil")
        blank = v4.new_markdown_cell("*Your answer.*") if in_pencil else v4.new_code_cell("")
        cells += question + (solution if solved else [blank])
    copies = [_plain_copy(cell, f"cell-{i}") for i, cell in enumerate(cells)]
    return v4.new_notebook(cells=copies, metadata=chapter.metadata)


def _plain_copy(cell: NotebookNode, cell_id: str) -> NotebookNode:
    if cell.cell_type == "code":
        return v4.new_code_cell(cell.source, id=cell_id)
    # A link to a figure or section of the chapter leads nowhere here, so only its words stay.
    return v4.new_markdown_cell(re.sub(r"\[([^\]]+)\]\(#[^)]+\)", r"\1", cell.source), id=cell_id)
