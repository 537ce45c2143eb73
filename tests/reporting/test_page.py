"""The HTML page, in a real browser."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from selenium.webdriver.support.wait import WebDriverWait

import advsup
from advsup.paraphrase.candidate import Candidate
from advsup.runs.marks import Marks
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
    assert page.texts("#shown") == ["2 paraphrases of 2 texts"]
    page.choose("verdict", "Verified or not")
    page.search("CAFE long")
    assert page.texts("#list .paraphrase") == ["Although it is long, it is a café classic."]
    page.search("negation")
    assert page.texts("#list .paraphrase") == ["The plot is dull."]
    assert page.texts("#nothing") == []
    page.search("(.*")
    assert page.texts("#shown, #nothing") == ["0 paraphrases of 0 texts", "No failure matches."]


def test_the_filters_combine(browser, attack_run, augment_run):
    page = Page(browser, attack_run(), augment_run())
    assert len(page.texts("#list .paraphrase")) == 5
    page.find(".show")[0].click()
    assert page.texts("#list .paraphrase") == ["In the end, the cast shines."] * 2
    page.choose("group", "2. sup, default: after")
    assert page.texts("#list .paraphrase") == []
    page.find("#any-cause")[0].click()
    assert page.texts("#shown") == ["1 paraphrase of 1 text"]


def test_changes_are_marked(browser, attack_run):
    page = Page(browser, attack_run())
    assert page.texts("#list .paraphrase mark") == ["In the end"]
    assert page.texts("#list .paraphrase ins") == ["Although"]
    assert page.texts("#list .source del") == ["but"]


def test_marks_are_made_by_keyboard_kept_and_exported(browser, attack_run, tmp_path):
    run = attack_run(dataset="mine.csv")
    earlier = {"source": "Old.", "paraphrase": "Older.", "verdict": "real"}
    (run.folder / "verdicts.jsonl").write_text(json.dumps(earlier))
    page = Page(browser, run)
    page.find(".causes [value='not real']")[0].send_keys(" ")
    page.find("#list [value=real]")[1].send_keys("\n")
    browser.refresh()
    assert page.texts("#list [aria-pressed=true]") == ["Not real", "Real"]
    download = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", download)
    page.find("#export")[0].send_keys("\n")
    WebDriverWait(browser, 30).until(
        lambda _: any(it.stat().st_size for it in tmp_path.glob("verdicts.jsonl"))
    )
    marks = Marks.read(tmp_path / "verdicts.jsonl")
    assert marks.causes == {"change the order of the words": False}
    assert [marks.verdict(it.text, it.flips[0]).accepted for it in run.examples[1:3]] == [
        False,
        True,
    ]
    assert earlier in marks.rows
    assert "cast" not in browser.execute_script("return JSON.stringify(localStorage)")


def test_a_long_list_comes_in_parts_and_fits_a_phone(browser, attack_run, outcomes):
    outcomes[1].label = "wrong_exchange_rate_for_cash_withdrawal"
    page = Page(browser, attack_run([replace(outcomes[1], id=at) for at in range(70)]))
    assert len(page.find("#list li:not([hidden])")) == 20
    page.find("#more")[0].send_keys("\n")
    assert len(page.find("#list li:not([hidden])")) == 60
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width <= 360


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
    assert page.texts(".source, .paraphrase") == [SCRIPT, flip.text]
    assert browser.get_log("browser") == []


def test_a_run_with_no_failures_says_so(browser, attack_run, outcomes):
    page = Page(browser, attack_run(outcomes[3:]))
    assert page.texts("#nothing") == ["No paraphrase flipped the model."]


def test_the_page_refers_to_nothing_outside_itself(attack_run, augment_run):
    page = advsup.report([attack_run(), augment_run()], "html")
    assert re.findall(r'(?:src|href)="[^"]*"|url\(|@import|https?:', page) == ['href="data:,"']
