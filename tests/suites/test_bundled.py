"""One run of the bundled suite, as a user makes it."""

import json
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from fnmatch import fnmatch

import pytest

from verify.suites.finding import BUNDLED
from verify.suites.listing import slug

PAGES = sorted(BUNDLED.rglob("*.md"))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    command = [sys.executable, "-m", "verify.cli", "suite", "--format", "jsonl", "--no-repairs"]
    return folder, subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def topics(run):
    found = defaultdict(list)
    for record in map(json.loads, run[1].stdout.splitlines()):
        found[record["id"].split("/")[1]].append(record)
    return found


def test_every_case_is_as_expected_and_nothing_is_left_behind(run, topics):
    folder, process = run
    records = [record for records in topics.values() for record in records]
    assert [(r["id"], r["verdict"], r["reason"]) for r in records if r["verdict"] != r["expected"]] == []
    assert process.returncode == 0
    assert not [record["id"] for record in records if "~" in record["id"]]
    assert not [*folder.iterdir()]


def test_the_topics_are_those_of_the_pages_in_their_order(topics):
    headings = [title for page in PAGES for title in re.findall(r"(?m)^## (.*)", page.read_text(encoding="utf-8"))]
    assert [*topics] == [*map(slug, headings)]


def test_whatever_is_refuted_is_mended_and_whatever_is_cited_is_partly_checked(topics):
    for topic, records in topics.items():
        assert {"proved", "tested"} & {record["verdict"] for record in records}, topic
        for record in records:
            assert record["verdict"] not in ("refuted", "open") or record["evidence"]["shown"], record["id"]


def test_statistics_are_only_tested_and_their_risk_is_stated(run, topics):
    sampled = [record for records in topics.values() for record in records if "false_alarm" in record]
    assert {record["verdict"] for record in sampled} == {"tested"}
    assert f"false alarm is about {sum(record['false_alarm'] for record in sampled):.2g}" in run[1].stderr


@pytest.mark.parametrize("topic", ["double-descent", "marchenko-pastur", "step-network", "barron-bound"])
def test_cases_carry_their_plots(topics, topic):
    series = [one for record in topics[topic] for plot in record["figures"] for one in plot["series"]]
    assert series
    assert all(len(one["x"]) == len(one["y"]) > 3 for one in series)


def test_the_pages_link_to_files_that_exist():
    for page in PAGES:
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|py))\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).is_file(), f"{page}: {target}"


def test_the_pages_are_package_data():
    settings = tomllib.loads((BUNDLED.parent / "pyproject.toml").read_text(encoding="utf-8"))
    patterns = settings["tool"]["setuptools"]["package-data"]["*"]
    for page in PAGES:
        assert (page.parent / "__init__.py").is_file()
        assert any(fnmatch(page.name, pattern) for pattern in patterns)
