// What the whole page needs from the browser: tidy history, and a presenter's clicker.

const CLICKS = { PageDown: 1, PageUp: -1 }

// Streamlit adds a history entry for each change of a parameter. Back should go back a page.
function replaceHistoryWithinPage() {
  const push = history.pushState.bind(history)
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location.href).pathname === location.pathname
    // On its way to another page, Streamlit first writes that page's parameters over this one's.
    if (!samePage && window.cliffsideLeaving) history.replaceState(history.state, "", window.cliffsideLeaving)
    return samePage ? history.replaceState(state, title, address) : push(state, title, address)
  }
}

async function tell(kind, detail) {
  window.cliffsideLeaving = location.href
  await answered("heard", report(window.cliffsideShell, window.cliffsideShell.data.visit, kind, detail))
  window.cliffsideLeaving = null
}

// One at a time: a request made from the page before would lead back to it.
const inTurn = action => (window.cliffsideTurning = Promise.resolve(window.cliffsideTurning).then(action))
const reveal = shown => document.body.classList.toggle("revealed", shown)

function onClicker(direction) {
  const event = new CustomEvent("clicker", { detail: direction, cancelable: true })
  const film = document.querySelector(".player .controls:not([hidden])")?.parentElement
  const hidden = document.querySelector(".reveal") && !document.body.classList.contains("revealed")
  if (film && !film.dispatchEvent(event)) return
  if (direction > 0 && hidden) return reveal(true)
  return tell("turn", direction)
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return
  if (document.querySelector("[role=dialog]")) return
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open")
  if (CLICKS[event.key] && window.cliffsideShell.data.presenting) {
    // Caught on the way down, or a focused slider would take the key as a large step.
    event.preventDefault()
    event.stopImmediatePropagation()
    inTurn(() => onClicker(CLICKS[event.key]))
  }
}

function onClick(event) {
  if (event.target.closest?.(".reveal")) reveal(true)
  // A link within the course keeps the visit, and with it the settings.
  const link = event.target.closest?.("a[data-page]")
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (link || !menu.contains(event.target)) menu.open = false
  }
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault()
    inTurn(() => tell("open", { ...link.dataset }))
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
    watchTyping()
    watchConnection()
    window.addEventListener("keydown", onKey, true)
    document.addEventListener("click", onClick, true)
  }
  if (component.data.isBehind) caughtUp()
  if (before?.data.view !== component.data.view) {
    reveal(false)
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0)
  }
}
