"""Runs take turns, and none can hold up the rest."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from mdp_core.errors import check_time
from mdp_ui.cache import cached
from mdp_ui.session import scheduler


def run_behind(log):
    thread = threading.Thread(target=scheduler.in_turn()(lambda: log.append("behind")))
    thread.start()
    return thread


def test_a_run_waits_for_the_one_ahead(monkeypatch):
    monkeypatch.setattr(scheduler, "TURN", 60)
    log = []
    with scheduler.in_turn():
        behind = run_behind(log)
        behind.join(0.2)
        log.append("ahead")
    behind.join()
    assert log == ["ahead", "behind"]


def test_a_long_run_holds_nobody_up():
    log = []
    with scheduler.in_turn():
        run_behind(log).join(60)
        log.append("ahead")
    assert log == ["behind", "ahead"]


def test_a_run_that_fails_gives_up_its_turn(monkeypatch):
    monkeypatch.setattr(scheduler, "TURN", 60)
    log = []
    with pytest.raises(ZeroDivisionError), scheduler.in_turn():
        log.append(1 / 0)
    run_behind(log).join(30)
    assert log == ["behind"]


def test_a_drag_rests_only_while_others_are_being_answered(monkeypatch):
    monkeypatch.setattr(scheduler, "_answered", {})
    assert [scheduler.rest_for_dragging("alone") for _ in range(3)] == [0, 0, 0]
    rests = [scheduler.rest_for_dragging(str(visitor)) for visitor in range(200)]
    assert 0 < rests[0] < rests[20] < rests[-1] == scheduler.LONGEST_REST


def test_what_all_ask_for_at_once_is_worked_out_once():
    calls = []

    @cached
    def slow(key):
        calls.append(key)
        time.sleep(0.05)
        return [key]

    with ThreadPoolExecutor(20) as class_of_20:
        assert list(class_of_20.map(slow, "a" * 19 + "b")) == [["a"]] * 19 + [["b"]]
    assert sorted(calls) == ["a", "b"]


def test_a_long_job_stands_still_while_a_later_run_has_its_turn(monkeypatch):
    log, begun = [], threading.Event()

    @scheduler.in_turn()
    def short():
        begun.set()
        time.sleep(0.05)
        log.append("short")

    with scheduler.in_turn():
        monkeypatch.setattr(scheduler, "TURN", 60)
        threading.Thread(target=short).start()
        begun.wait(60)
        check_time()
        log.append("long")
    assert log == ["short", "long"]


def test_long_jobs_leave_the_large_turns_to_others():
    all_at_work = threading.Barrier(4, timeout=30)

    def job(is_long):
        wait = partial(pytest.fail, "It waits for a long job.")
        with (
            scheduler.in_turn(),
            scheduler.long_job() if is_long else scheduler.fair_share(True, wait),
        ):
            check_time()
            all_at_work.wait()
        return "done"

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(job, [True, True, False, False])) == 4 * ["done"]


def test_a_long_job_stands_still_for_a_run_whose_turn_is_over(monkeypatch):
    monkeypatch.setattr(scheduler, "TURN", 0)
    monkeypatch.setattr(scheduler, "LONGEST_PAUSE", 60)
    log = []

    @scheduler.in_turn()
    @scheduler.long_job()
    def long():
        check_time()
        log.append("long")

    with scheduler.in_turn():
        (thread := threading.Thread(target=long)).start()
        thread.join(0.1)
        log.append("run")
    thread.join()
    assert log == ["run", "long"]


def test_large_jobs_within_large_jobs_do_not_wait_for_each_other():
    both_have_a_turn = threading.Barrier(2, timeout=30)

    def job(_):
        with scheduler.fair_share(True):
            both_have_a_turn.wait()
            with scheduler.fair_share(True, lambda: pytest.fail("It waits for a second turn.")):
                both_have_a_turn.wait()
        return "done"

    with ThreadPoolExecutor(2) as pool:  # The second pair needs the turns of the first.
        assert list(pool.map(job, range(4))) == 4 * ["done"]
