import logging
import os
import random
from types import SimpleNamespace

import pytest
from hypothesis import settings


def pytest_configure(config):
    """The quick tests try fewer examples of each property."""
    examples = 30 if config.option.markexpr == "not slow" else 150
    settings.register_profile(
        "seeded", derandomize=True, deadline=None, database=None, max_examples=examples
    )
    settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def seeded_homework(monkeypatch):
    rng = random.Random(0)
    seeded = SimpleNamespace(token_hex=lambda size: rng.randbytes(size).hex())
    monkeypatch.setattr("mdp_ui.exercises.recipe.secrets", seeded)


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has all that the tests need, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    """The app logs its own faults and apologises. A test should see them."""

    def raise_it(*_):
        raise

    monkeypatch.setattr(logging.getLogger("cliffside"), "exception", raise_it)
