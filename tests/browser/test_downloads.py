"""Downloaded figures, as a program that is no browser draws them."""

import io
import re
import shutil
import subprocess
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.browser.driving import button
from tests.browser.test_teaching import gather_notes, open_downloads


def download(page, kind, number=0):
    with page.expect_download() as started:
        page.get_by_role("button", name=kind).nth(number).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def by_rsvg(svg):
    """At the size of the PNG that is offered beside it."""
    if not shutil.which("rsvg-convert"):
        pytest.skip("This needs rsvg-convert, from librsvg.")
    command = "rsvg-convert", "--zoom=3"
    return pixels(subprocess.run(command, input=svg, capture_output=True, check=True).stdout)


def words_in(svg):
    texts = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return " ".join(piece for text in texts for piece in text.itertext())


@pytest.mark.parametrize("path", ["sweep", "sweep?world=cliff_walking", "sweep?step=atlas"])
def test_cells_have_the_same_colours_outside_a_browser(page, go, path):
    go(path)
    open_downloads(page)
    (_, svg), (_, png) = download(page, "SVG"), download(page, "PNG")
    assert b"<image" not in svg
    assert not re.search(rb'class="line"[^>]* dy=|<g [^>]*[" ]opacity:', svg)  # For LibreOffice.
    drawn, expected = by_rsvg(svg), pixels(png)
    # Edges and letters are smoothed differently, so compare where the browser's colour is flat.
    shifts = [np.roll(expected, by, axis) for by in (-4, 4) for axis in (0, 1)]
    is_flat = (expected == shifts).all(axis=(0, 3)) & (expected < 255).any(axis=2)
    colours, counts = np.unique(expected[is_flat] @ (65536, 256, 1), return_counts=True)
    fills = colours[counts > 3000]
    assert len(fills) >= 4
    for colour in fills:
        area = is_flat & (expected @ (65536, 256, 1) == colour)
        assert (np.abs(drawn[area] - expected[area]).max(axis=1) <= 3).mean() > 0.9


def test_downloads_keep_their_headings_and_are_named_by_them(page, go):
    go("sweep?step=wrong_plan")
    open_downloads(page)
    name, svg = download(page, "SVG")
    assert name == "the-cliff-changing-the-rules-planned-for-slip-0.svg"
    assert "Planned for slip 0" in words_in(svg)

    go("sweep?step=scenarios")
    open_downloads(page)
    name, svg = download(page, "SVG", 1)
    assert name.startswith("the-cliff-changing-the-rules-firm-floor")
    assert "Firm floor γ 0.9, slip 0" in words_in(svg)

    go("sweep?step=atlas")
    open_downloads(page)
    assert "hugs the cliff to +10" in words_in(download(page, "SVG")[1])

    go("value_iteration?world=racecar")
    button(page, "Step forward").click()
    open_downloads(page)
    assert download(page, "LaTeX")[0].startswith("the-racing-car-value-iteration-")


def test_printed_notes_hold_no_pixels(page, go):
    go("transitions")
    gather_notes(page, patience=90_000)
    sources = page.locator(".notes figure img").evaluate_all("all => all.map(img => img.src)")
    assert any("crispEdges" in source for source in sources)
    assert not any("<image" in unquote(source) for source in sources)
