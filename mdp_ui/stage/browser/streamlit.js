// All the script that leans on Streamlit's page. Check it when Streamlit is upgraded.

const GRID = "[data-testid=stDataFrame], [id^=gdg-overlay]"
const GRID_REPORTS_WITHIN_MS = 200 // The table editor waits 150 ms before it reports an edit.
const GRID_ROW_PX = 35
const GRID_ROWS_IN_VIEW = 7

const app = document.querySelector("[data-test-script-state]")
const { pushState, replaceState } = History.prototype
let gridTouchedAt = -Infinity

export const isRunning = () => app.dataset.testScriptState !== "notRunning"
export const isConnected = () => navigator.onLine && app.dataset.testConnectionState === "CONNECTED"
export const container = key => document.querySelector(`.st-key-${key}`)
export const hasDialog = () => Boolean(document.querySelector("[role=dialog]"))
export const isLoading = () => Boolean(document.querySelector("[data-testid=stSkeleton]"))
export const scrolled = () => document.querySelector(".stMain").scrollTop
export const scrollToTop = () => document.querySelector(".stMain").scrollTo(0, 0)
export const untilGridReports = () => gridTouchedAt + GRID_REPORTS_WITHIN_MS - performance.now()
export const writeAddress = (url, isNewEntry) => (isNewEntry ? pushState : replaceState).call(history, {}, "", url)
// What counts as prose in printed notes.
export const PROSE = ".stMarkdown"

// The theme's colours and font are set on this element.
export const appendToPage = element => app.append(element)
// Dialogs stand outside it, and would stay light in the dark theme.
export const themeDialogs = () => (document.body.style.colorScheme = getComputedStyle(app).colorScheme)

// Where the step goes out of sight: at the bottom of the screen, or behind the dials.
export function floor() {
  const [step, dials] = ["step", "dials"].map(key => container(key).getBoundingClientRect())
  return innerHeight - (dials.right > step.left + 1 ? dials.height : 0)
}

export function watch(onChange) {
  new MutationObserver(onChange).observe(app, { attributeFilter: ["data-test-script-state", "data-test-connection-state"] })
  for (const name of ["online", "offline"]) addEventListener(name, onChange)
  for (const name of ["input", "focusout", "paste", "keydown"]) {
    addEventListener(name, event => event.target.closest?.(GRID) && (gridTouchedAt = performance.now()), true)
  }
  // Streamlit would add an entry to the history for each change of a parameter. address.js keeps it.
  history.pushState = history.replaceState = () => {}
}

// Streamlit answers Back with a run of the whole script, which a new server needs before any other.
export function runWholeScript() {
  dispatchEvent(Object.assign(new PopStateEvent("popstate"), { isOurs: true }))
}

export function downloadAt(element) {
  const button = element.closest?.(".stDownloadButton button")
  return button && { button, label: button.textContent, name: /st-key-(\w+)/.exec(button.closest("[class*=st-key-]").className)[1] }
}

export const downloads = () => [...document.querySelectorAll(".stDownloadButton button")].map(downloadAt)

// The editor draws itself a little after the run has ended.
export function scrollGridTo(row, framesLeft = 600) {
  const scroller = !isRunning() && document.querySelector(".dvn-scroller")
  if (scroller && scroller.scrollHeight > scroller.clientHeight) scroller.scrollTop = row < GRID_ROWS_IN_VIEW ? 0 : GRID_ROW_PX * (row - 2)
  else if (framesLeft) requestAnimationFrame(() => scrollGridTo(row, framesLeft - 1))
}
