// What has been typed but not yet dealt with. Streamlit sends a box's text only when it is left,
// so a click that follows at once would act on the page as it was before.

const SENT_WITHIN_MS = 200 // Streamlit's table editor waits 150 ms before it reports an edit.
const ANSWERED_WITHIN_MS = 5000
const PATIENCE_MS = 15000
const UNSENT = "cliffside unsent text"
const typing = (window.cliffsideTyping ??= { box: null, at: 0, asked: 0, caughtUp })

const pause = ms => new Promise(resolve => setTimeout(resolve, ms))
const app = state => document.querySelector(`[data-test-${state}]`)

// Resolves once the page shows the answer to everything that the reader has done so far.
async function caughtUp() {
  if (typing.box === document.activeElement) typing.box.blur()
  await pause(typing.at + SENT_WITHIN_MS - Date.now())
  Object.assign(typing, { box: null, at: 0 })
  const asked = (typing.asked = Math.max(Date.now(), typing.asked + 1))
  window.cliffsideShell.setStateValue("asked", asked)
  const isAnswered = () => window.cliffsideShell.data.asked >= asked && app("script-state=notRunning")
  while (!isAnswered() && Date.now() < asked + PATIENCE_MS) await pause(20)
}

// A download or a link is made from what the page shows, so it waits for any change at all.
const STALE = ".stDownloadButton button, .stPageLink a"

function holdClick(event) {
  const target = event.target.closest?.(`${STALE}, .stButton button`)
  if (!target || !event.isTrusted || event.ctrlKey || event.metaKey) return
  const isPending = typing.box === document.activeElement || Date.now() < typing.at + ANSWERED_WITHIN_MS
  if (!(isPending || typing.held || target.matches(STALE))) return
  event.preventDefault()
  event.stopImmediatePropagation()
  // One after another, and on whichever element then stands for the one that was clicked.
  const held = (typing.held = Promise.resolve(typing.held).then(caughtUp).then(() => {
    const again = [...document.querySelectorAll(target.tagName)].find(each => each.textContent === target.textContent)
    ;(target.isConnected ? target : again)?.click()
    if (typing.held === held) typing.held = null
  }))
}

// Text in the map's box outlasts a reload, even if the box was never left.
function keepUnsent(box) {
  const start = box.dataset.start
  try { sessionStorage.setItem(UNSENT, JSON.stringify([start, box.value])) } catch {}
}

function restoreUnsent() {
  const [start, text] = JSON.parse(sessionStorage.getItem(UNSENT)) ?? []
  const box = document.querySelector(".stTextArea textarea")
  if (!box || box.value !== start) return
  box.focus()
  box.select()
  document.execCommand("insertText", false, text) // As if typed, so that Streamlit hears of it.
}

function watchTyping() {
  const isMapBox = event => event.target.matches?.(".stTextArea textarea")
  window.addEventListener("click", holdClick, true)
  window.addEventListener("focusin", event => {
    if (isMapBox(event)) delete event.target.dataset.start
  })
  window.addEventListener("beforeinput", event => {
    if (isMapBox(event)) event.target.dataset.start ??= event.target.value
  }, true)
  window.addEventListener("input", event => {
    if (!event.target.matches("[type=range], [type=file], [type=radio], [type=checkbox], form *")) {
      Object.assign(typing, { box: event.target, at: Date.now() })
    }
    if (isMapBox(event)) keepUnsent(event.target)
  }, true)
  window.addEventListener("focusout", event => {
    if (event.target === typing.box) Object.assign(typing, { box: null, at: Date.now() })
    if (isMapBox(event) && app("connection-state=CONNECTED")) {
      try { sessionStorage.removeItem(UNSENT) } catch {}
    }
  })
  new MutationObserver((_, watcher) => {
    if (!app("script-state=notRunning") || !document.querySelector(".stTextArea textarea")) return
    watcher.disconnect()
    try { restoreUnsent() } catch {}
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-test-script-state"] })
}

