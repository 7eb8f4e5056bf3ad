"""Runs take turns, and none can hold up the rest."""

import threading

import pytest

from mdp_ui.shell import fairness


def run_behind(log):
    thread = threading.Thread(target=fairness.in_turn()(lambda: log.append("behind")))
    thread.start()
    return thread


def test_a_run_waits_for_the_one_ahead(monkeypatch):
    monkeypatch.setattr(fairness, "TURN", 60)
    log = []
    with fairness.in_turn():
        behind = run_behind(log)
        behind.join(0.2)
        log.append("ahead")
    behind.join()
    assert log == ["ahead", "behind"]


def test_a_long_run_holds_nobody_up():
    log = []
    with fairness.in_turn():
        run_behind(log).join(60)
        log.append("ahead")
    assert log == ["behind", "ahead"]


def test_a_run_that_fails_gives_up_its_turn(monkeypatch):
    monkeypatch.setattr(fairness, "TURN", 60)
    log = []
    with pytest.raises(ZeroDivisionError), fairness.in_turn():
        log.append(1 / 0)
    run_behind(log).join(30)
    assert log == ["behind"]
