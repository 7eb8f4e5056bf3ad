"""How smoothly crowds walk, and what that costs the server: python -m benchmarks.crowd"""

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.repaint import MAP
from tests.browser.driving import jump_to, launch, open_page, server

VIEWS = {
    "One move": "transitions?samples=100",
    "Plan or policy": "discount?step=policy",
    "Many episodes": "evaluation?step=episodes",
    "The wrong plan": "sweep?step=wrong_plan",
    "The wrong plan, gambler": "sweep?step=wrong_plan&world=gambler",
    "The wrong plan, inventory": "sweep?step=wrong_plan&world=inventory",
    "The wrong plan, 40×40": f"sweep?step=wrong_plan&world=map&map={MAP}",
    "SARSA": "q_learning?step=sarsa",
}
#: Until the last walker has arrived: the frames a second, and the longest frame in milliseconds.
WATCH = """async () => {
    const times = [await new Promise(requestAnimationFrame)]
    while (document.querySelector("[data-is-filling]")) {
        times.push(await new Promise(requestAnimationFrame))
    }
    const gaps = times.slice(1).map((time, i) => time - times[i])
    return [1000 * gaps.length / (times.at(-1) - times[0]), Math.max(...gaps)]
}"""


def main() -> None:
    with sync_playwright() as playwright, server() as (address, process):
        page = launch(playwright).new_page(viewport={"width": 1366, "height": 768})
        open_page(page, address)
        serving = psutil.Process(process.pid)
        print("| Step | Frames a second | Longest frame, ms | Server, % of a core |")
        print("|---|---|---|---|")
        for title, path in VIEWS.items():
            jump_to(page, f"/{path}")
            serving.cpu_percent()
            rate, longest = page.evaluate(WATCH)
            print(f"| {title} | {rate:.0f} | {longest:.0f} | {serving.cpu_percent():.1f} |")


if __name__ == "__main__":
    main()
