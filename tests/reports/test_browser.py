"""The HTML report in headless Chromium. A second page holds it in frames, uses it, and writes down what it saw."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.reports.samples import HOSTILE, RESULTS, rendered

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(
    not BROWSER, reason="no Chromium on PATH, so the HTML report is not tested in a browser"
)

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
    *("--allow-file-access-from-files", "--dump-dom"),
    *["--no-sandbox"] * (os.geteuid() == 0),
]

PROBE = """
<iframe src="report.html" width="1000"></iframe><iframe src="report.html" width="360"></iframe>
<iframe src="hostile.html"></iframe><pre id="seen"></pre>
<script>
onload = () => {
  const [wide, phone, hostile] = [...document.querySelectorAll("iframe")].map(frame => frame.contentDocument);
  const shown = () => [...wide.querySelectorAll(".step")].filter(step => step.offsetHeight).map(s => s.classList[1]);
  const style = selector => wide.defaultView.getComputedStyle(wide.querySelector(selector));
  const seen = {
    order: shown(),
    typeset: wide.querySelector("article math").textContent,
    matrixRows: [...wide.querySelectorAll("dd mtr")].map(row => row.getBoundingClientRect().top),
    figureWidths: [...wide.querySelectorAll("figure svg")].map(svg => svg.getBoundingClientRect().width),
    clashes: wide.querySelectorAll(".clash").length,
    ink: style("body").color, paper: style("body").backgroundColor, labels: style("figure svg text").fill,
    phoneOverflow: phone.documentElement.scrollWidth - phone.documentElement.clientWidth,
    phoneLines: new Set([...phone.querySelectorAll(".tested math")].map(m => m.getBoundingClientRect().top)).size,
    active: hostile.querySelectorAll("script, img, a, [href^=javascript]").length,
    hostileText: hostile.querySelector(".reason").textContent,
    fetched: wide.defaultView.performance.getEntriesByType("resource").length,
  };
  wide.querySelector("#show-refuted").click();
  wide.querySelector("#show-proved").click();
  seen.filtered = shown();
  wide.querySelector("#show-suspect").click();
  seen.findingsHeight = wide.querySelector("#findings").offsetHeight;
  document.querySelector("#seen").textContent = JSON.stringify(seen);
};
</script>
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    (folder / "report.html").write_text(rendered("html", RESULTS), "utf-8")
    (folder / "hostile.html").write_text(rendered("html", [HOSTILE], title=HOSTILE.reason), "utf-8")
    (folder / "probe.html").write_text(PROBE)
    return folder


def observe(folder, *flags):
    command = [BROWSER, *FLAGS, *flags, f"--user-data-dir={folder / 'profile'}", (folder / "probe.html").as_uri()]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search(r'<pre id="seen">(.+?)</pre>', page)[1]))


@pytest.fixture(scope="module")
def seen(folder):
    return observe(folder)


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


def test_findings_come_first_and_are_typeset(seen):
    assert seen["order"][:2] == ["refuted", "suspect"]
    assert len(seen["order"]) == len(RESULTS)
    assert "tr" in seen["typeset"] and "\\" not in seen["typeset"]
    assert seen["matrixRows"][0] < seen["matrixRows"][1]


def test_figures_are_drawn_with_nothing_fetched(seen):
    assert [width > 100 for width in seen["figureWidths"]] == [True, True]
    assert (seen["clashes"], seen["fetched"]) == (1, 0)


def test_steps_are_filtered_by_verdict(seen):
    assert sorted(seen["filtered"]) == ["open", "suspect", "tested"]
    assert seen["findingsHeight"] == 0


def test_a_long_formula_is_broken_to_fit_a_phone(seen):
    assert seen["phoneOverflow"] == 0
    assert 5 < seen["phoneLines"] < 30


def test_a_documents_text_stays_text(seen):
    assert seen["active"] == 0
    assert "<script>" in seen["hostileText"]


def test_the_page_and_its_plots_follow_the_colour_scheme(seen, folder):
    dark = observe(folder, "--blink-settings=preferredColorScheme=0")
    assert max(brightness(seen["ink"]), brightness(seen["labels"])) < 128 < brightness(seen["paper"])
    assert min(brightness(dark["ink"]), brightness(dark["labels"])) > 128 > brightness(dark["paper"])
