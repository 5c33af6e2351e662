"""What can be checked by reading the rendered files."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

import helpers

ROOT = Path(__file__).parents[2]
LEAST = {
    ".panel-tabset": 8,
    "figure.quarto-float-fig": 15,
    ".slider-figure": 5,
    "[id^=exr-]": 12,
    ".quick-question": 6,
}
LEFTOVER = re.compile(
    r":::|#\||\{\{<|\?@|@(fig|tbl|sec|exr)-|```|\*\*|\]\(|^#{2,} |</?(div|details|summary)"
    r"|\$\$|\\[a-z]{3,}|<Figure size|object at 0x",
    flags=re.M,
)


@cache
def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def source_of(chapter):
    return (ROOT / chapter).with_suffix(".ipynb")


def local_targets(page):
    """The file and the anchor of every link, picture, script and style sheet within the site."""
    for tag in read(page).select("[href], [src], [data-src]"):
        url = urlsplit(tag.get("href") or tag.get("src") or tag.get("data-src") or "")
        if not url.scheme and not url.netloc:
            file = (page.parent / unquote(url.path)).resolve() if url.path else page
            yield file / "index.html" if file.is_dir() else file, unquote(url.fragment).lstrip("/")


@pytest.mark.parametrize("name", ["nonlinear-models", "trees-and-forests"])
@pytest.mark.parametrize("part", LEAST)
def test_the_two_main_chapters_have_enough_of_each_part(site, name, part):
    assert len(read(site / f"notebooks/{name}.html").select(part)) >= LEAST[part]


def test_every_link_stays_under_the_sites_folder_and_leads_somewhere(site, any_page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in set(local_targets(site / any_page))
        if not (file.is_relative_to(site.resolve()) and file.is_file())
        or (anchor and file.suffix == ".html" and not read(file).find(id=anchor))
    ]
    assert broken == []


def test_no_markup_is_left_in_the_text(site, any_page):
    body = read(site / any_page).select_one("main, .slides")
    verbatim = {id(text) for tag in body.select("code, .math, style") for text in tag.strings}
    assert [t for t in body.strings if id(t) not in verbatim and LEFTOVER.search(t)] == []


def test_no_page_names_the_folder_that_it_was_built_in(site, any_page):
    assert f"{ROOT.as_posix()}/" not in (site / any_page).read_text(encoding="utf-8")


def test_every_picture_has_alt_text(site, any_page):
    pictures = read(site / any_page).select("img")
    assert [str(picture)[:120] for picture in pictures if not picture.get("alt")] == []


def test_the_sidebar_lists_every_page(site, article):
    links = read(site / "index.html").select("#quarto-sidebar a[href]")
    assert article in [link["href"].removeprefix("./") for link in links]


def test_the_page_holds_every_part_of_the_notebook(site, chapter):
    page, cells = read(site / chapter), nbformat.read(source_of(chapter), 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert len(page.select(".panel-tabset")) == text.count('class="panel-tabset"')
    assert len(page.select(".quick-question")) == text.count('class="quick-question"')
    assert len(page.select("[id^=exr-]")) == text.count('id="exr-')
    for label in (cell.metadata.get("label", "") for cell in cells):
        if label.startswith("fig-"):
            assert page.select_one(f"#{label} img") and page.select_one(f"#{label} figcaption")


def test_no_cell_stored_a_stray_warning(chapter):
    cells = nbformat.read(source_of(chapter), 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def test_every_tabset_has_two_or_more_tabs_with_something_in_each(site, chapter):
    for tabset in read(site / chapter).select(".panel-tabset"):
        names = [tab.text for tab in tabset.select("[role=tab]")]
        assert len(set(names)) == len(names) >= 2
        assert all(pane.text.strip() for pane in tabset.select(".tab-pane")), names


def test_every_exercise_has_a_folded_hint_and_a_folded_solution(site, chapter):
    for exercise in read(site / chapter).select("[id^=exr-]"):
        for part in ("hint", "solution"):
            assert exercise.select(f"details.{part}:not([open]) > :not(summary)"), exercise["id"]


def test_every_quick_question_has_one_right_option_and_explains_each(site, chapter):
    for question in read(site / chapter).select(".quick-question"):
        answers = [option.select_one("summary + p").text for option in question.select(".option")]
        assert len(question.select(".right")) == 1 and len(set(answers)) == len(answers) > 1
        assert all(re.match(r"(Yes|No)\.\s+\S", answer) for answer in answers), answers


def test_a_chapter_offers_its_notebook_worksheet_slides_and_handout(site, chapter):
    page, source = site / chapter, source_of(chapter)
    offered = {a.text: page.parent / a["href"] for a in read(page).select(".button-row a")}
    assert offered["Notebook"].read_bytes() == source.read_bytes()
    assert offered["PDF handout"].read_bytes().startswith(b"%PDF")
    assert ("Worksheet" in offered) == bool(read(page).select("[id^=exr-]"))
    assert ("Slides" in offered) == (ROOT / f"slides/{source.stem}.qmd").exists()


def test_a_chapter_weighs_under_five_megabytes_with_its_images(site, chapter):
    images = {file for file, _ in local_targets(site / chapter) if file.suffix in (".png", ".svg")}
    assert sum(file.stat().st_size for file in [site / chapter, *images]) < 5_000_000


@pytest.mark.parametrize("name", ["nonlinear-models", "trees-and-forests"])
def test_the_two_main_chapters_have_a_deck_for_one_lecture(site, name):
    slides = read(site / f"slides/{name}.html").select("section.slide, #title-slide")
    assert 35 <= len(slides) <= 50


def test_every_slide_has_speaker_notes(site, deck):
    slides = read(site / deck).select("section.slide.level2")
    assert slides and [slide["id"] for slide in slides if not slide.select(".notes")] == []


def test_the_api_reference_covers_every_public_name(site):
    headings = {heading.text.strip() for heading in read(site / "docs/api.html").select("h3")}
    assert headings == {*helpers.__all__, *(f"plots.{name}" for name in helpers.plots.__all__)}


def test_the_search_index_covers_every_page(site, article):
    entries = json.loads((site / "search.json").read_text(encoding="utf-8"))
    assert article in {entry["href"].partition("#")[0] for entry in entries}


def test_katex_comes_with_the_site(site, missing):
    if not (site / "site_libs/katex").exists():
        missing("KaTeX is not in this environment, so the pages load it from its CDN.")
    assert (site / "site_libs/katex/fonts/KaTeX_Main-Regular.woff2").is_file()
