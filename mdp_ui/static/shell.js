// What the whole page needs from the browser: tidy history, and a presenter's clicker.

const CLICKS = { PageDown: "forward", PageUp: "back" }
const CHANGES_VIEW = ["open", "forward", "back", "reveal", "jump", "reset"]

// Streamlit adds a history entry for each change of a parameter. Back should go back a step.
function replaceHistoryWithinPage() {
  const push = history.pushState.bind(history)
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location.href).pathname === location.pathname
    // On its way to another page, Streamlit first writes that page's parameters over this one's.
    if (!samePage && window.cliffsideLeaving) history.replaceState(history.state, "", window.cliffsideLeaving)
    const isNewEntry = !samePage || window.cliffsideNewStep
    window.cliffsideNewStep = false
    return isNewEntry ? push(state, title, address) : history.replaceState(state, title, address)
  }
}

async function tell(kind, detail) {
  window.cliffsideLeaving = location.href
  await answered("heard", report(window.cliffsideShell, window.cliffsideShell.data.visit, kind, detail))
  window.cliffsideLeaving = null
}

// One at a time: a request made from the page before would lead back to it.
const inTurn = action => (window.cliffsideTurning = Promise.resolve(window.cliffsideTurning).then(action).catch(reportError))
// Python must know the view as it is on screen: a film's frame, a dial in motion, what was typed.
async function bringUpToDate() {
  const films = [...document.querySelectorAll(".player")].map(each => each.parentElement.player.rest())
  if (films.includes(true) || typing.box || Date.now() < typing.at + ANSWERED_WITHIN_MS || !app("script-state=notRunning")) await roundTrip()
}

// Streamlit takes the old pictures down before the new ones are drawn. Copies fill that gap, until
// the first new one takes them away (plot.js).
async function withAfterimage(change) {
  const afterimage = Object.assign(document.createElement("div"), { className: "afterimage", ariaHidden: "true" })
  for (const picture of document.querySelectorAll(".pane .main-svg:first-child")) {
    const { left, top } = picture.getBoundingClientRect()
    Object.assign(afterimage.appendChild(picture.cloneNode(true)).style, { left: `${left}px`, top: `${top}px`, background: "var(--paper)" })
  }
  document.querySelector(".stApp").append(afterimage)
  await change()
  await picturesDrawn()
  afterimage.remove()
}

const perform = (action, detail = {}) => inTurn(async () => {
  await bringUpToDate()
  if (action === "print") return printNotes()
  if (action === "save") return saveFigure(detail)
  if (action === "download") return tell(action, onScreen())
  window.cliffsideNewStep = action === "open" && detail.page === window.cliffsideShell.data.page
  await (CHANGES_VIEW.includes(action) ? withAfterimage(() => tell(action, detail)) : tell(action, detail))
  window.cliffsideNewStep = false
})

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except)
}

function onKey(event) {
  const isPrinting = event.key === "p" && (event.ctrlKey || event.metaKey) && document.querySelector("[data-do=print]")
  if (isPrinting) return event.preventDefault(), perform("print")
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return
  if (event.key === "Escape") closeMenus(null)
  if (CLICKS[event.key] && window.cliffsideShell.data.presenting) {
    // Caught on the way down, or a focused slider would take the key as a large step.
    event.preventDefault()
    event.stopImmediatePropagation()
    closeMenus(null)
    perform(document.querySelector("[role=dialog]") ? "close" : CLICKS[event.key])
  }
}

function onClick(event) {
  // A link within the course keeps the visit, and with it the settings.
  const control = event.target.closest?.("a[data-page], [data-do]")
  closeMenus(control ? null : event.target)
  if (control && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault()
    perform(control.dataset.do ?? "open", { ...control.dataset })
  }
}

// A new server, or one that has forgotten this visit, drops the first thing that the reader does.
// So ask it for the page as soon as it can be reached.
function watchConnection() {
  new MutationObserver(() => app("connection-state=CONNECTED") && caughtUp())
    .observe(app("connection-state"), { attributeFilter: ["data-test-connection-state"] })
}

export default function (component) {
  const before = window.cliffsideShell
  window.cliffsideShell = component
  if (!before) {
    replaceHistoryWithinPage()
    document.body.classList.toggle("framed", window !== window.top)
    watchTyping()
    watchConnection()
    window.addEventListener("keydown", onKey, true)
    document.addEventListener("click", onClick, true)
  }
  if (component.data.isBehind) caughtUp()
  if (before?.data.view !== component.data.view) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0)
  // In a host's frame, keys go to the page around it until the frame has the focus.
  if (component.data.presenting && !before?.data.presenting) window.focus()
}
