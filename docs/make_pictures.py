"""Make the README's pictures from the running app: python -m docs.make_pictures"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tests.browser.driving import catch_up, launch, open_page, server, slider

HERE = Path(__file__).parent
#: The step costs that the dial is dragged through: from safety, by way of the edge, to despair.
COSTS = [*(n / 5 for n in range(9)), 2.2, 2.8, 3.4, 4, 4.4, 4.8]
FRAME_MS, PAUSE_MS = 260, 1400


def screenshot(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def dragging(page: Page, address: str) -> None:
    open_page(page, f"{address}/sweep?step=one")
    dial, frames = slider(page, "Step cost").bounding_box(), []
    assert dial
    left, length, y = dial["x"] + 8, dial["width"] - 16, dial["y"] + dial["height"] / 2
    page.mouse.move(left, y)
    page.mouse.down()
    for cost in COSTS:
        page.mouse.move(left + length * cost / 5, y)
        catch_up(page)
        frames.append(screenshot(page))
    # One palette for all the frames keeps the colours still.
    strip = Image.new("RGB", (frames[0].width, 2 * frames[0].height))
    strip.paste(frames[0])
    strip.paste(frames[-1], (0, frames[0].height))
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    waits = [PAUSE_MS, *[FRAME_MS] * (len(rest) - 1), PAUSE_MS]
    first.save(HERE / "dragging.gif", save_all=True, append_images=rest, duration=waits, loop=0)


def presenting(page: Page, address: str) -> None:
    open_page(page, f"{address}/bellman?deck=45&slide=4&step=check&state=r4c4&present=true")
    screenshot(page).save(HERE / "presenting.png", optimize=True)


if __name__ == "__main__":
    with sync_playwright() as playwright, server() as (local, _):
        browser = launch(playwright)
        dragging(browser.new_page(viewport={"width": 1100, "height": 650}), local)
        projector = browser.new_page(viewport={"width": 1280, "height": 720}, color_scheme="dark")
        presenting(projector, local)
