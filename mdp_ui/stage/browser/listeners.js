// What the page as a whole listens for: its links and buttons, downloads, the clicker and arrow keys.

import { channel } from "./channel.js"
import { players } from "./player.js"
import { caughtUp } from "./status.js"
import * as streamlit from "./streamlit.js"
import { onScreen, printNotes, saveFigure } from "./takeaway.js"

const CLICKER = {
  PageDown: "forward", ArrowRight: "forward", ArrowDown: "forward", " ": "forward",
  PageUp: "back", ArrowLeft: "back", ArrowUp: "back",
}
const ARROWS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" }
const TAKES_TYPING = "input[type=text], textarea, canvas, [role=menu]"
const TAKES_ARROWS = "input, select, .region [tabindex]"
const TAKES_SPACE = "button, summary, [role=application], input:not([type=range]), select"

// What was last clicked, until Tab is pressed. Escape lets go of it.
let clicked = null

const game = () => [...players].find(player => player.part.takes_arrows)

async function perform(detail) {
  if (detail.do === "print") return printNotes()
  if (detail.do === "save") return saveFigure(detail)
  if (detail.do !== "download") return channel.send("do", detail)
  await caughtUp()
  channel.send("do", { ...detail, ...onScreen() })
}

// A file is made from the view as Python knows it, so that must first be the view on screen.
async function download({ name, label }) {
  await caughtUp()
  const offered = streamlit.downloads()
  const wanted = offered.find(each => each.name === name) ?? offered.find(each => each.label === label)
  if (!wanted) return
  channel.use(wanted.name)
  await caughtUp()
  streamlit.downloads().find(each => each.name === wanted.name)?.button.click()
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except)
}

function take(event) {
  event.preventDefault()
  event.stopImmediatePropagation()
}

function onClick(event) {
  const control = event.target.closest?.("[data-do]")
  const file = event.isTrusted && streamlit.downloadAt(event.target)
  closeMenus(control ? null : event.target)
  if (file) {
    take(event)
    download(file)
  } else if (control && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault()
    perform({ ...control.dataset })
  }
}

// A control that was reached with the keyboard keeps its keys. One that was only clicked or dragged doesn't.
function keepsKey({ key, target }) {
  if (key.startsWith("Page")) return false
  return Boolean(target.closest(TAKES_TYPING)) || (!clicked && target.matches(key === " " ? TAKES_SPACE : TAKES_ARROWS))
}

// On a slide, arrow keys are the clicker's until the game is clicked. Elsewhere they play while it is in view.
function isPlayed(player) {
  if (!player || streamlit.hasDialog()) return false
  if (channel.shown.is_presenting) return Boolean((clicked ?? document.activeElement).closest(".game"))
  const { top, bottom } = player.panes[0].box.getBoundingClientRect()
  const middle = (top + bottom) / 2
  return middle > 0 && middle < innerHeight
}

function onKey(event) {
  if (event.key === "p" && (event.ctrlKey || event.metaKey) && document.querySelector("[data-do=print]")) {
    take(event)
    printNotes()
  }
  if (event.key === "Tab") clicked = null
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return
  if (event.key === "Escape") {
    closeMenus(null)
    if (clicked) clicked = document.body
  }
  if (keepsKey(event)) return
  if (ARROWS[event.key] && isPlayed(game())) {
    take(event)
    if (clicked) event.target.blur() // Or a dial would take the keys once the game is out of view.
    channel.use(game().part.name, ARROWS[event.key])
  } else if (CLICKER[event.key] && channel.shown.is_presenting) {
    take(event) // Or a slider that has the focus would move too.
    closeMenus(null)
    perform({ do: streamlit.hasDialog() ? "close" : CLICKER[event.key] })
  }
}

export function listen() {
  addEventListener("click", onClick, true)
  addEventListener("keydown", onKey, true)
  addEventListener("pointerdown", event => (clicked = event.target), true)
}
