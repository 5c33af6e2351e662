"""Unpack the course (notebooks, data, slides and the site's sources) into a new folder."""

import argparse
import shutil
from pathlib import Path

from helpers.datasets import COURSE

PARTS = ["_quarto.yml", "index.qmd", "LICENSE", "assets", "data", "docs", "notebooks", "slides"]


def unpack(folder: Path) -> None:
    """Copy the course into `folder`, which must be new or empty, so that no file is overwritten."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} is already in use. Name a new or empty folder.")
    files = [path for part in PARTS for path in [COURSE / part, *(COURSE / part).rglob("*")]]
    for file in filter(Path.is_file, files):
        name = file.relative_to(COURSE)
        if not any(part.startswith((".", "__")) for part in name.parts):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # Contents alone: a copy from a read-only install must be writable.
            shutil.copyfile(file, folder / name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m helpers", description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty folder")
    target = parser.parse_args().folder
    try:
        unpack(target)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    print(f"The course is in {target}. There, run `jupyter lab notebooks` or `quarto render`.")
