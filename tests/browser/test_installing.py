"""The ways to install, each in a clean environment outside the checkout. These need a network."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driving import ROOT, open_page, server


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments):
    return run(sys.executable, "-m", "uv", *arguments)


def environment(folder):
    """Returns the folder of its programs."""
    uv("venv", "--python", sys.executable, folder / "venv")
    return folder / "venv" / ("Scripts" if os.name == "nt" else "bin")


def check_app(page, *command, cwd):
    with server(*command, cwd=cwd) as (address, _):
        for path, text in (("bellman", "2.854"), ("build?step=table", "27.143")):
            open_page(page, f"{address}/{path}")
            expect(page.locator(".say:visible")).to_contain_text(text)
        expect(page.locator(".stApp")).to_have_css("color", "rgb(28, 34, 48)")  # The theme's ink.


@pytest.mark.parametrize("source", ["git", "wheel"])
def test_an_installed_copy_runs_from_any_folder(page, tmp_path, source):
    programs = environment(tmp_path)
    if source == "wheel":
        uv("build", "--out-dir", tmp_path, ROOT)
        uv("pip", "install", "--python", programs / "python", *tmp_path.glob("*.whl"))
    elif not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("Installing from git needs git, and a clone.")
    else:
        uv("pip", "install", "--python", programs / "python", "pip")
        run(programs / "python", "-m", "pip", "install", "--no-compile", f"git+{ROOT.as_uri()}")
    look = "from importlib.util import find_spec as f; print(f('app'), f('pages'), f('tests'))"
    assert run(programs / "python", "-c", look, cwd=tmp_path) == "None None None\n"
    solved = run(
        programs / "python",
        "-m",
        "mdp_core",
        ROOT / "examples/machine.csv",
        "--gamma=0.9",
        cwd=tmp_path,
    )
    assert "working,27.142857" in solved
    check_app(page, programs / "cliffside", cwd=tmp_path)


def test_requirements_alone_are_enough_as_on_community_cloud(page, tmp_path):
    programs = environment(tmp_path)
    uv("pip", "install", "--python", programs / "python", "-r", ROOT / "requirements.txt")
    assert not (ROOT / "uv.lock").exists(), "Community Cloud would read it first."
    check_app(page, programs / "streamlit", "run", "app.py", cwd=ROOT)
