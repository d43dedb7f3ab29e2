import os
import signal

import pytest

from tests.engine.errands import Query, Unguarded, errand
from verify.engine.runner import Runner
from verify.engine.task import Options


def run(*tasks, jobs=1, **options):
    with Runner(Options(**options), jobs) as runner:
        return [*runner.run(tasks)]


def reasons(results):
    return [result.reason for result in results]


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_output_keeps_the_order_of_the_input_when_later_tasks_end_first(tmp_path):
    wait, release = f"await:{tmp_path}/go", f"touch:{tmp_path}/go"
    results = run(errand("a", errand(wait), "b", errand(errand(release), "c")), errand("d"), jobs=2)
    assert reasons(results) == ["a", wait, "b", release, "c", "d"]
    assert results[1].extra["pid"] != results[3].extra["pid"]


def test_results_stream_and_a_run_cut_short_leaves_no_worker(tmp_path):
    with Runner(jobs=1) as runner:
        first = next(runner.run([errand("a"), errand(f"await:{tmp_path}/never")]))
        assert is_alive(first.extra["pid"])
    assert not is_alive(first.extra["pid"])


@pytest.mark.parametrize(
    ("deed", "cause"),
    [("spin", "out of time"), ("crash", "crashed"), ("hoard", "1024 MiB of memory"), ("raise", "KeyError")],
)
def test_a_step_that_fails_costs_only_itself(deed, cause):
    results = run(errand("before", deed, "after"), errand("next"), seconds=0.2)
    assert [result.verdict for result in results] == ["proved", "open", "proved", "proved"]
    assert cause in results[1].reason


def test_a_task_that_dies_outside_any_step_reports_that_itself():
    results = run(errand(Unguarded(("spin",))), errand("next"), seconds=0.1)
    assert [result.verdict for result in results] == ["open", "proved"]


def test_each_question_gets_one_answer_even_if_it_fails():
    with Runner(jobs=1) as runner:
        assert [*runner.answers(map(Query, ["a", "crash", "raise", "b"]))] == ["a", None, None, "b"]


@pytest.mark.parametrize("limit", [{"seconds": 0}, {"seconds": float("nan")}, {"megabytes": 100}])
def test_a_limit_that_no_step_could_meet_is_refused(limit):
    with pytest.raises(ValueError, match="must be"):
        Options(**limit)


def test_waiting_does_not_count_against_the_limit():
    assert reasons(run(errand("sleep:0.3"), seconds=0.2)) == ["sleep:0.3"]


def test_a_worker_killed_while_idle_costs_nothing():
    with Runner(jobs=1) as runner:
        [first] = runner.run([errand("a")])
        os.kill(first.extra["pid"], signal.SIGKILL)
        os.waitid(os.P_PID, first.extra["pid"], os.WEXITED | os.WNOWAIT)
        assert reasons(runner.run([errand("b")])) == ["b"]


def test_the_step_of_a_worker_that_was_killed_is_tried_again(tmp_path):
    with Runner(jobs=1) as runner:
        assert reasons(runner.run([errand(deed := f"be killed:{tmp_path}/once")])) == [deed]


def test_what_a_worker_prints_stays_out_of_the_report(capfd):
    run(errand("print"))
    assert capfd.readouterr().out == ""


def test_a_worker_imports_nothing_from_the_folder_being_checked(tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    assert reasons(run(errand("a"))) == ["a"]
    assert not (tmp_path / "ran").exists()


def test_a_task_is_run_again_only_when_a_file_that_it_read_changes(tmp_path):
    log, included = tmp_path / "log", tmp_path / "included"
    task = errand(errand(f"touch:{log}", included), name=str(tmp_path))
    assert run(task) == run(task)
    assert log.read_text() == "x"
    included.write_text("now it exists")
    run(task)
    assert log.read_text() == "xx"


def test_a_task_is_run_again_if_a_file_was_saved_while_it_was_being_read(tmp_path):
    included = tmp_path / "included"
    task = errand(f"touch:{included}", included, name=str(tmp_path))
    run(task)
    run(task)
    assert included.read_text() == "xx"


def test_a_failure_is_not_remembered(tmp_path):
    task = errand(f"touch:{tmp_path}/log", errand("crash"), name=str(tmp_path))
    run(task)
    run(task)
    assert (tmp_path / "log").read_text() == "xx"
