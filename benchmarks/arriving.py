"""To a visit's first picture, and on to the next step's: python -m benchmarks.arriving"""

from itertools import pairwise
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.repaint import FLOOR, open_floor
from tests.browser.driving import catch_up, launch, open_page, server
from tests.pages.visiting import views

LINE = {"offline": False, "latency": 40, "downloadThroughput": 1.25e6, "uploadThroughput": 1.25e6}
VISITS = 3

# Notes when the words and the picture first show.
FIRST_SIGHT = """window.seen = {}
const look = () => {
    for (const [what, part] of Object.entries({ words: ".stMarkdown p", picture: ".pane .hm" })) {
        if (document.querySelector(part)) window.seen[what] ??= performance.now() / 1000
    }
    requestAnimationFrame(look)
}
look()"""

# Clicks, and reports the first frame after which nothing changes; and frames with no picture.
CHANGE = """link => new Promise(resolve => {
    const began = performance.now()
    let changed, painted, blank = 0
    const hasPicture = () => [...document.querySelectorAll(".pane .main-svg")]
        .some(svg => svg.querySelector(".trace, .hm") && svg.checkVisibility())
    const [hadPicture, text] = [hasPicture(), () => document.querySelector(".stMain")?.textContent]
    const before = text()
    const watcher = new MutationObserver(() => {
        changed = performance.now()
        requestAnimationFrame(() => setTimeout(() => (painted = performance.now())))
    })
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true })
    link.click()
    const check = () => {
        blank += hadPicture && !hasPicture()
        const isIdle = text() !== before
            && document.querySelector("[data-test-script-state=notRunning]")
        if (!(isIdle && performance.now() - changed > 250)) return requestAnimationFrame(check)
        watcher.disconnect()
        resolve({ ms: painted - began, blank: hasPicture() ? blank : 0 })
    }
    check()
})"""


def load(page: Page, address: str, until: str) -> dict[str, float]:
    """Seconds and megabytes, on a slow line."""
    network, sizes = page.context.new_cdp_session(page), []
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", LINE)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.add_init_script(FIRST_SIGHT)
    page.goto(address, wait_until="commit")
    page.wait_for_function(f"window.seen?.{until}")
    page.wait_for_timeout(1500)
    seen = page.evaluate("window.seen") | {"MB": sum(sizes) / 1e6}
    page.close()
    return seen


def visits(browser: Browser, address: str, until: str) -> list[dict[str, float]]:
    """The medians of a first visit, and of a return."""
    both = []
    for _ in range(VISITS):
        with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
            both.append([load(context.new_page(), address, until) for _ in range(2)])
    return [{key: median(each[i][key] for each in both) for key in both[0][i]} for i in (0, 1)]


def first_pictures(browser: Browser, floor: str, address: str) -> None:
    print("| Visit | MB | Empty page, MB | Words, s | Picture, s | Empty page, s | × |")
    print("|---|---|---|---|---|---|---|")
    both = visits(browser, f"{address}/bellman", "picture"), visits(browser, floor, "words")
    for name, ours, least in zip(("First", "Return"), *both, strict=True):
        print(
            f"| {name} | {ours['MB']:.2f} | {least['MB']:.2f} | {ours['words']:.2f} | "
            f"{ours['picture']:.2f} | {least['words']:.2f} | "
            f"{ours['picture'] / least['words']:.1f} |"
        )


def changes(browser: Browser, floor: str, address: str) -> None:
    """Through the course by its Next links, twice. The first time loads Streamlit's own parts."""
    empty, page = (browser.new_page(viewport={"width": 1366, "height": 768}) for _ in range(2))
    open_floor(empty, floor)
    open_page(page, address)
    rows: dict[str, list[tuple[float, float, int, str]]] = {"step": [], "lesson": []}
    for is_timed in (False, True):
        page.locator(".menu a").first.evaluate("link => link.click()")
        for (before, _), (name, step) in pairwise(views()):
            kind = "step" if name == before else "lesson"
            empty.bring_to_front()
            least = empty.get_by_text(f"Next {kind}").evaluate(CHANGE)["ms"]
            page.bring_to_front()
            catch_up(page)
            ours = page.locator("a.next").first.evaluate(CHANGE)
            if is_timed:
                rows[kind].append((ours["ms"], least, ours["blank"], f"{name}, {step}"))
    print("\n| Change of | ms | Empty pages, ms | × | Worst × | With a blank frame |")
    print("|---|---|---|---|---|---|")
    for kind, found in rows.items():
        ours, least = (median(row[i] for row in found) for i in (0, 1))
        print(
            f"| {kind} | {ours:.0f} | {least:.0f} | {ours / least:.1f} | "
            f"{max(found)[0] / least:.1f} ({max(found)[3]}) | "
            f"{sum(row[2] > 0 for row in found)} of {len(found)} |"
        )


if __name__ == "__main__":
    with sync_playwright() as playwright, server(*FLOOR) as (least, _), server() as (app, _):
        chromium = launch(playwright)
        first_pictures(chromium, least, app)
        changes(chromium, least, app)
