import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

from verify.engine import cache
from verify.engine.cache import Cache

WRITER = """
import itertools, pathlib, sys
from verify.engine.cache import Cache
cache = Cache(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    cache.put(str(number), [number] * 500)
    if number == 50:
        print(flush=True)
"""


def reopened(path, key):
    with closing(Cache(path)) as store:
        return store.get(key)


def filled(path):
    with closing(Cache(path)) as store:
        store.put("key", {"big": 2**70, "text": "β\ud800"})
    return path


def test_a_value_outlives_the_run(tmp_path):
    path = filled(tmp_path / "new" / "db")
    assert reopened(path, "key") == {"big": 2**70, "text": "β\ud800"}
    assert reopened(path, "other") is None


def test_a_corrupt_file_is_replaced(tmp_path):
    path = filled(tmp_path / "db")
    path.write_bytes(b"garbage" * 1000)
    assert reopened(path, "key") is None
    assert reopened(filled(path), "key")


def test_a_damaged_entry_is_a_miss(tmp_path):
    path = filled(tmp_path / "db")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        [value] = database.execute("SELECT value FROM answers").fetchone()
        database.execute("UPDATE answers SET value = ?", [value[:8] + bytes([value[8] ^ 1]) + value[9:]])
    assert reopened(path, "key") is None


def test_a_place_that_cannot_be_written_only_forgets(tmp_path):
    (tmp_path / "file").touch()
    assert reopened(filled(tmp_path / "file" / "db"), "key") is None


def test_writers_that_race_and_are_killed_leave_good_entries(tmp_path):
    path = tmp_path / "db"
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE) for _ in range(2)]
    started = [writer.stdout.readline() for writer in writers]
    for writer in writers:
        writer.kill()
        writer.communicate()
    assert started == [b"\n", b"\n"]
    assert reopened(path, "40") == [40] * 500


def test_an_edit_to_the_code_changes_its_version(tmp_path, monkeypatch):
    (tmp_path / "running").mkdir()
    monkeypatch.setattr(cache, "__file__", shutil.copy(cache.__file__, tmp_path / "running"))
    before = cache.code_version()
    assert cache.code_version() == before
    (tmp_path / "judge.py").write_text("changed = True")
    assert cache.code_version() != before


def test_only_the_latest_versions_are_kept(tmp_path):
    (tmp_path / "notes.sqlite3").touch()
    for version in range(6):
        os.utime(filled(tmp_path / f"lemmalint-{version}.sqlite3"), (version, version))
    assert sorted(path.stem for path in tmp_path.iterdir()) == [*(f"lemmalint-{v}" for v in range(2, 6)), "notes"]
