"""The HTML page, in a real browser."""

import os
import re
import shutil
from pathlib import Path

import pytest

import advsup
from advsup.paraphrase.candidate import Candidate
from advsup.runs.records import Outcome

SCRIPT = "<script>document.title = 'ran'</script> The <b>bold</b> design\nworks &amp; lasts."
QUIET = (
    "disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in ("headless", "disable-gpu", "disable-dev-shm-usage", *QUIET.split()):
        options.add_argument(f"--{flag}")
    # The page is a file, so the browser needs no host at all.
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.add_argument("--window-size=1280,1200")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


class Page:
    def __init__(self, browser, *runs):
        self.browser = browser
        advsup.report(runs, "html", out="report.html")
        browser.get(Path("report.html").resolve().as_uri())

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [one.text for one in self.find(selector) if one.is_displayed()]

    def search(self, words):
        (box,) = self.find("#search")
        box.clear()
        box.send_keys(words)

    def choose(self, menu, text):
        next(one for one in self.find(f"[name={menu}] option") if one.text == text).click()


def test_searching_narrows_the_failures(browser, attack_run):
    page = Page(browser, attack_run())
    assert page.texts("#shown") == ["3 of 3"]
    page.search("CAFE long")
    assert page.texts(".paraphrase") == ["Although it is long, it is a café classic."]
    page.search("negation")
    assert page.texts(".paraphrase") == ["The plot is dull."]
    assert page.texts("#nothing") == []
    page.search("(.*")
    assert page.texts("#shown, #nothing") == ["0 of 3", "No failure matches."]


def test_the_filters_combine(browser, attack_run, augment_run):
    page = Page(browser, attack_run(), augment_run())
    assert len(page.texts(".paraphrase")) == 8
    page.choose("verdict", "Verified")
    assert len(page.texts(".paraphrase")) == 5
    page.choose("template", "PP , NP VP .")
    assert page.texts(".paraphrase") == ["In the end, the cast shines."] * 2
    page.choose("run", "2. sup, default: before")
    assert page.texts("#shown") == ["1 of 8"]
    page.choose("run", "2. sup, default: after")
    assert page.texts(".paraphrase") == []


def test_changes_are_marked(browser, attack_run):
    page = Page(browser, attack_run())
    assert page.texts(".paraphrase mark") == ["In the end"]
    assert page.texts(".paraphrase ins") == ["Although"]
    assert page.texts(".source del") == ["but", "not"]


def test_bars_are_as_long_as_their_rates(browser, augment_run):
    page = Page(browser, augment_run())
    assert page.texts(".chart code") == ["PP , NP VP .", "SBAR , NP VP .", "no template"]
    assert page.texts(".axis text")[-1] == "20%"
    full = page.find(".axis")[0].rect["width"]

    def lengths(selector):
        return pytest.approx(
            [20 * bar.rect["width"] / full for bar in page.find(selector)], abs=0.1
        )

    assert lengths(".before rect.pale") == [12.5, 12.5, 12.5]
    assert lengths(".after rect.pale") == [0, 12.5, 12.5]
    assert lengths(".after rect:not(.pale)") == [0, 12.5, 0]


def test_markup_stays_text(browser, attack_run):
    name = '"><b>name</b>'
    flip = Candidate(
        f"<b>Well</b>, {SCRIPT}",
        name,
        bleu=0.8,
        prediction=name,
        flipped=True,
        verified=False,
        reason=SCRIPT,
    )
    failed = Outcome(0, SCRIPT, "positive", "positive", "failed", [flip])
    page = Page(browser, attack_run([failed], paraphraser=name, dataset=SCRIPT))
    assert browser.title == "Robustness report"
    assert (len(page.find("script")), page.find("b")) == (1, [])
    page.search("<script>")
    page.choose("template", name)
    assert page.texts(".source, .paraphrase") == [SCRIPT, flip.text]
    assert browser.get_log("browser") == []


def test_a_run_with_no_failures_says_so(browser, attack_run, outcomes):
    page = Page(browser, attack_run(outcomes[3:]))
    assert page.texts(".chart g text") == ["0.0", "no paraphrase"]
    assert page.texts("#nothing") == ["No paraphrase flipped the model."]


def test_the_page_refers_to_nothing_outside_itself(attack_run, augment_run):
    page = advsup.report([attack_run(), augment_run()], "html")
    assert re.findall(r'(?:src|href)="[^"]*"|url\(|@import|https?:', page) == ['href="data:,"']
