// What has been typed or clicked but not yet dealt with. Streamlit sends a box's text only when it
// is left, so a click that follows at once would act on the page as it was before.

const SENT_WITHIN_MS = 200 // Streamlit's table editor waits 150 ms before it reports an edit.
const ANSWERED_WITHIN_MS = 5000
const PATIENCE_MS = 15000
const LONG_JOB_MS = 180000
const BETWEEN_RUNS_MS = 60
const UNSENT = "cliffside unsent text"
const typing = (window.cliffsideTyping ??= { box: null, at: 0, asked: 0, caughtUp })

const pause = ms => new Promise(resolve => setTimeout(resolve, ms))
const app = state => document.querySelector(`[data-test-${state}]`)

async function answered(name, number) {
  const isAnswered = () => window.cliffsideShell.data[name] >= number && app("script-state=notRunning")
  await until(isAnswered, PATIENCE_MS)
}

async function until(isSo, patience) {
  for (const end = Date.now() + patience; !isSo() && Date.now() < end; ) await pause(4)
}

const picturesDrawn = (patience = 400) => until(() => !document.querySelector(
  "[class*=st-key-plot_]:not(:has([data-drawn])), [data-stale=true], [data-testid=stSkeleton]"), patience)

// Resolves once the page shows the answer to everything that the reader has done so far.
async function caughtUp() {
  await window.cliffsideTurning
  await roundTrip()
}

async function roundTrip() {
  if (typing.box === document.activeElement) typing.box.blur()
  await pause(Math.max(0, typing.at + SENT_WITHIN_MS - Date.now()))
  Object.assign(typing, { box: null, at: 0 })
  const asked = (typing.asked = Math.max(Date.now(), typing.asked + 1))
  window.cliffsideShell.setStateValue("asked", asked)
  await answered("asked", asked)
}

// A run that starts again is "not running" for a moment, while the page is still as it was.
async function runsOver() {
  const isIdle = () => app("script-state=notRunning")
  const end = Date.now() + LONG_JOB_MS
  do {
    await until(isIdle, end - Date.now())
    await pause(BETWEEN_RUNS_MS)
  } while (!isIdle() && Date.now() < end)
}

// A download or a link is made from what the page shows, so it waits for any change at all.
const STALE = ".stDownloadButton button, .stPageLink a"

// Clicks on one button that wait at the server together count as one, so each waits for the last.
const isClickUnanswered = () => typing.clickedIn === window.cliffsideShell.data.runs
const namesakes = element => [...document.querySelectorAll(element.tagName)].filter(each => each.textContent === element.textContent)

function holdClick(event) {
  const target = event.target.closest?.(`${STALE}, .stButton button`)
  if (!target || event.ctrlKey || event.metaKey) return
  const isDownload = target.closest(".stDownloadButton")
  const isTyping = typing.box === document.activeElement || Date.now() < typing.at + ANSWERED_WITHIN_MS
  const mustCatchUp = isTyping || target.matches(STALE)
  if (!event.isTrusted || !(mustCatchUp || typing.held || isClickUnanswered())) {
    typing.clickedIn = isDownload ? null : window.cliffsideShell.data.runs
    return
  }
  event.preventDefault()
  event.stopImmediatePropagation()
  // Streamlit may replace the element meanwhile. One with a name of its own can be found again.
  const hasOwnName = namesakes(target).length === 1
  const held = (typing.held = Promise.resolve(typing.held).then(async () => {
    await until(() => !isClickUnanswered() && app("script-state=notRunning"), ANSWERED_WITHIN_MS)
    if (mustCatchUp) await caughtUp()
    if (isDownload) await runsOver()
    ;(hasOwnName ? namesakes(target)[0] : target)?.click()
    if (typing.held === held) typing.held = null
  }))
}

// Text in the map's box outlasts a reload or a new server, even if the box was never left.
function unsent(value) {
  try {
    if (value !== undefined) sessionStorage.setItem(UNSENT, JSON.stringify(value))
    return JSON.parse(sessionStorage.getItem(UNSENT))
  } catch {} // storage.js tells the reader of a browser that stores nothing.
}

function restoreUnsent() {
  const [box, kept] = [document.querySelector(".stTextArea textarea"), unsent()]
  if (!app("script-state=notRunning") || !box || box.value !== kept?.start || box === document.activeElement) return
  box.focus()
  box.select()
  document.execCommand("insertText", false, kept.text) // As if typed, so that Streamlit hears of it.
}

function watchTyping() {
  const on = (name, action) => window.addEventListener(name, event => action(event.target), true)
  const isMapBox = box => box.matches?.(".stTextArea textarea")
  window.addEventListener("click", holdClick, true)
  on("beforeinput", box => (box.start ??= box.value))
  on("input", box => {
    if (box.matches("[type=range], [type=file], [type=radio], [type=checkbox], form *")) return
    Object.assign(typing, { box, at: Date.now() })
    if (isMapBox(box)) unsent({ start: box.start, text: box.value })
  })
  on("focusout", box => {
    if (box === typing.box) Object.assign(typing, { box: null, at: Date.now() })
    box.start = null
    // Later, because a box that is being removed loses the focus too.
    setTimeout(() => isMapBox(box) && box.isConnected && app("connection-state=CONNECTED") && unsent(null))
  })
  new MutationObserver(() => unsent() && restoreUnsent())
    .observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-test-script-state"] })
}
