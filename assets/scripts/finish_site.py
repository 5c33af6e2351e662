"""Quarto runs this after rendering: it writes the downloads and cuts the site's ties to CDNs."""

import os
import re
import shutil
import sys
from pathlib import Path

import nbformat
from worksheet import exercises, worksheet

ROOT = Path(__file__).parents[2]
KATEX_CDN = re.compile(r"https://cdn\.jsdelivr\.net/npm/katex@[^/]+/dist/")
# Quarto adds these to any page with HTML output, for widgets that the course does not use.
UNUSED_SCRIPTS = re.compile(
    r'<script src="https://[^"]*/(require|jquery)\.min\.js"[^>]*></script>\s*'
    r"|<script[^>]*>define\('jquery'.*?</script>\s*"
)
# A cell embedded in a slide comes with the notebook's full path on this machine.
LOCAL_PATH = re.compile(r' data-notebook="[^"]*"')


def write_downloads(folder: Path) -> None:
    """Each notebook as it is, and a worksheet for each that has exercises."""
    folder.mkdir(exist_ok=True)
    for path in ROOT.glob("notebooks/*.ipynb"):
        shutil.copyfile(path, folder / path.name)
        chapter = nbformat.read(path, as_version=4)
        if any(exercises(chapter)):
            nbformat.write(worksheet(chapter), folder / f"{path.stem}-worksheet.ipynb")


def copy_katex(target: Path, environment: Path) -> bool:
    """Copy KaTeX from where conda puts it on Unix or on Windows. False if it is not there."""
    for source in (environment / lib / "node_modules/katex/dist" for lib in ("lib", ".")):
        if source.is_dir():
            unused = shutil.ignore_patterns("contrib", "*.ttf", "*.woff", "*.mjs", "katex.[cj]s*")
            shutil.copytree(source, target, ignore=unused, dirs_exist_ok=True)
            return True
    print("KaTeX is not in this environment, so the site falls back to its CDN, over the network.")
    return False


def copy_font(target: Path) -> None:
    """Source Sans Pro comes with Quarto, for its slides. The pages use it too."""
    fonts = Path(os.environ["QUARTO_SHARE_PATH"], "formats/revealjs/reveal/dist/theme/fonts")
    unused = shutil.ignore_patterns("*.eot", "*.ttf")
    shutil.copytree(fonts / "source-sans-pro", target, ignore=unused, dirs_exist_ok=True)


def finish(site: Path) -> None:
    """Complete the rendered site in place."""
    write_downloads(site / "downloads")
    copy_font(site / "site_libs/fonts")
    has_katex = copy_katex(site / "site_libs/katex", Path(sys.prefix))
    for page in site.rglob("*.html"):
        html = LOCAL_PATH.sub("", UNUSED_SCRIPTS.sub("", page.read_text(encoding="utf-8")))
        libraries = "../" * (len(page.relative_to(site).parts) - 1) + "site_libs"
        font = f'<link rel="stylesheet" href="{libraries}/fonts/source-sans-pro.css">'
        if font not in html:
            html = html.replace("</head>", f"{font}\n</head>", 1)
        if has_katex:
            html = KATEX_CDN.sub(f"{libraries}/katex/", html)
        page.write_text(html, encoding="utf-8")


if __name__ == "__main__":
    finish(ROOT / os.environ["QUARTO_PROJECT_OUTPUT_DIR"])
