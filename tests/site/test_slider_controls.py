import matplotlib.pyplot as plt
from playwright.sync_api import expect

from helpers import plots


def test_play_runs_one_slider_to_its_end_and_leaves_its_twin_alone(browser):
    def draw(k):
        plt.plot([0, k])
        return '<b>"$5"</b>'

    plt.switch_backend("agg")
    plt.figure()
    slider = plots.slider(draw, [1, 2, 3], label="<i>k", alt="A line tilts.", play=True)
    page = browser.new_page()
    page.set_content(slider.html * 2)
    played, twin = page.locator(".slider-figure").all()
    before = [figure.locator("img").screenshot() for figure in (played, twin)]
    played.get_by_role("button", name="Play").press("Enter")
    expect(played.locator("output")).to_have_text('<i>k = 3: <b>"$5"</b>')
    expect(played.locator("button")).to_have_text("Play")
    assert played.locator("img").screenshot() != before[0]
    assert twin.locator("img").screenshot() == before[1]
    page.close()
