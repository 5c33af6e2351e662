"""The pages in Chromium. `visit` also fails a test on a script error or a third-party request."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

MAIN_CHAPTER = "notebooks/nonlinear-models.html"
OVERFLOW = Path(__file__).with_name("overflow.js").read_text(encoding="utf-8")
TAB_SETS = """sets => sets.map(set => ({
    names: [...set.querySelectorAll('[role=tab]')].map(tab => tab.textContent),
    shown: [...set.querySelectorAll('[role=tab][aria-selected=true]')]
        .filter(tab => set.querySelector(`#${tab.getAttribute('aria-controls')}.active`))
        .map(tab => tab.textContent),
    panes: set.querySelectorAll('.tab-pane.active').length,
}))"""


def unfold_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    page.add_style_tag(content=".tab-content > .tab-pane { display: block }")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def tab_sets(page):
    return page.locator(".panel-tabset").evaluate_all(TAB_SETS)


def assert_synced(page, name, before):
    """Every set with a tab of that name shows it, and every other set shows what it showed."""
    for now, earlier in zip(tab_sets(page), before, strict=True):
        assert now["shown"] == ([name] if name in now["names"] else earlier["shown"])
        assert now["panes"] == 1


def assert_moves_by_keyboard(slider):
    picture, control = slider.locator("img"), slider.locator("input[type=range]")
    control.press("Home")
    before, readout = picture.screenshot(), slider.locator("output").text_content()
    control.press("ArrowRight")
    assert slider.locator("output").text_content() != readout
    control.press("End")
    picture.evaluate("image => image.decode()")
    assert picture.screenshot() != before


def test_all_mathematics_is_typeset(visit, any_page):
    page = visit(any_page)
    # KaTeX shows what it cannot parse in its error colour.
    failed = ".math:not(:has(.katex)), .math:has(.katex-error, [mathcolor='#cc0000'])"
    assert page.locator(failed).all_text_contents() == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, article, theme):
    page = visit(article, theme=theme)
    assert page.locator(f"body.quarto-{theme}").count() == 1
    unfold_everything(page)
    violations = Axe().run(page).response["violations"]
    serious = [found for found in violations if found["impact"] in ("serious", "critical")]
    assert [(found["id"], found["nodes"][0]["html"][:200]) for found in serious] == []


def test_nothing_scrolls_sideways_on_a_phone(visit, article):
    page = visit(article, width=390)
    unfold_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    pictures = page.locator("main img").evaluate_all("all => all.map(image => image.width)")
    assert max(pictures, default=0) <= 390


@pytest.mark.parametrize("from_disk", [False, True], ids=["served", "from disk"])
def test_tabs_sync_by_mouse(visit, chapter, from_disk):
    page = visit(chapter, from_disk=from_disk)
    for name in sorted({name for tabs in tab_sets(page) for name in tabs["names"]}):
        before = tab_sets(page)
        page.locator("details:has([role=tab])").evaluate_all("all => all.map(d => d.open = true)")
        page.get_by_role("tab", name=name, exact=True).last.click()
        assert_synced(page, name, before)


def test_tabs_sync_by_keyboard(visit, chapter):
    page = visit(chapter)
    for tabs in tab_sets(page)[:1]:
        page.get_by_role("tab").first.focus()
        for name in tabs["names"][1:] + tabs["names"][:1]:
            before = tab_sets(page)
            page.keyboard.press("ArrowRight")
            assert_synced(page, name, before)


def test_the_chosen_tab_stays_under_the_pointer_and_survives_a_reload(visit):
    page = visit(MAIN_CHAPTER)
    before, tab = tab_sets(page), page.get_by_role("tab", name="R", exact=True).last
    tab.evaluate("tab => tab.scrollIntoView({block: 'center', behavior: 'instant'})")
    top = tab.bounding_box()["y"]
    tab.click()
    assert tab.bounding_box()["y"] == pytest.approx(top, abs=2)
    page.reload(wait_until="networkidle")
    assert_synced(page, "R", before)


def test_every_slider_changes_its_picture(visit, chapter):
    page = visit(chapter)
    unfold_everything(page)
    for slider in page.locator(".slider-figure").all():
        assert_moves_by_keyboard(slider)


def test_search_leads_to_a_chapter(visit):
    page = visit("index.html")
    page.locator("#quarto-search input").press_sequentially("backfitting")
    expect(page.locator(f".aa-Panel a[href*='{MAIN_CHAPTER}']").first).to_be_visible()


def test_the_copy_button_copies_the_code(visit):
    page = visit("index.html")
    page.context.grant_permissions(["clipboard-read"])
    page.locator(".code-copy-button").first.click()
    assert "make site" in page.evaluate("navigator.clipboard.readText()")


def test_the_switch_changes_the_theme_and_the_figures_with_it(visit):
    page = visit(MAIN_CHAPTER)
    picture = page.locator("figure img").first
    expect(picture).to_have_css("filter", "none")
    page.locator(".quarto-color-scheme-toggle").first.click()
    expect(page.locator("body.quarto-dark")).to_be_visible()
    expect(picture).not_to_have_css("filter", "none")


def test_no_slide_overflows_and_its_sliders_move_with_no_server(visit, deck):
    page = visit(deck, width=1280, height=720, from_disk=True)
    overflowing = {}
    for number in range(1, page.evaluate("Reveal.getTotalSlides()") + 1):
        slide = page.locator("section.present:not(.stack)")
        slide.locator("img").evaluate_all("all => Promise.all(all.map(image => image.decode()))")
        if found := page.evaluate(OVERFLOW):
            overflowing[number] = found
        for slider in slide.locator(".slider-figure").all():
            assert_moves_by_keyboard(slider)
        assert page.evaluate("Reveal.getSlidePastCount()") == number - 1
        page.evaluate("Reveal.next({skipFragments: true})")
    assert overflowing == {}
