import json
from typing import NamedTuple

import pytest

from verify.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def verdicts(self):
        return [record["verdict"] for record in self.records]


@pytest.fixture
def lemmalint(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([*map(str, words)])
        except SystemExit as exit:
            status = exit.code
        return Run(status, *capsys.readouterr())

    return run
