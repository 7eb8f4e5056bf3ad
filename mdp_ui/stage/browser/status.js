// Say how the page stands: working, offline, or a passing notice.

import { channel } from "./channel.js"
import { assign, make } from "./markup.js"
import { isStoring } from "./storage.js"
import * as streamlit from "./streamlit.js"

const SAY_AFTER_MS = 500
const NOTICE_MS = 5000
const WORDS = {
  busy: "Working…",
  offline: "No connection. Keep this tab open: what you do here is sent as soon as it is back.",
}

const status = make(null, "p", { className: "status", role: "status" })
const notice = make(null, "p", { className: "notice", role: "status" })
let statusTimer, noticeTimer
let onIdle = []
streamlit.appendToPage(status)
streamlit.appendToPage(notice)

function state() {
  if (!streamlit.isConnected()) return "offline"
  if (channel.isBusy || channel.isHeld || isStoring() || streamlit.isRunning()) return "busy"
  return channel.reply.is_draft ? "draft" : "idle"
}

export function showStatus() {
  const now = state()
  if (now !== status.dataset.state || !channel.isBusy) {
    clearTimeout(statusTimer)
    if (!WORDS[now]) assign(status, { textContent: "" })
    else statusTimer = setTimeout(() => (status.textContent = WORDS[now]), SAY_AFTER_MS)
  }
  assign(status.dataset, { state: now })
  if (now === "idle") {
    onIdle.forEach(resolve => resolve())
    onIdle = []
  }
}

// Each answer shows that the page is not stuck, even in the middle of a drag.
export function restartStatus() {
  delete status.dataset.state
  assign(status, { textContent: "" })
  showStatus()
}

// Resolves once the page shows the whole answer to everything that the reader has done.
export function caughtUp() {
  channel.dispatchEvent(new Event("action"))
  if (streamlit.untilGridReports() > 0) channel.send("rest")
  else channel.rest()
  return new Promise(resolve => {
    onIdle.push(resolve)
    showStatus()
  })
}

export function flash(text) {
  clearTimeout(noticeTimer)
  notice.textContent = text
  noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_MS + 30 * text.length)
}
