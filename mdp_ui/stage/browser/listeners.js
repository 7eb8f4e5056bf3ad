// What the page as a whole listens for: its links and buttons, downloads, the clicker and arrow keys.

import { channel } from "./channel.js"
import { players } from "./player.js"
import { caughtUp } from "./status.js"
import * as streamlit from "./streamlit.js"
import { onScreen, printNotes, saveFigure } from "./takeaway.js"

const CLICKER = { PageDown: "forward", PageUp: "back" }
const ARROWS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" }
const TAKES_ARROWS = "input, textarea, select, [role=menu], [role=application], [role=dialog]"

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

// Only while the picture can be seen. Otherwise the keys scroll the page, as usual.
function onArrow(event, player) {
  const { top, bottom } = player.panes[0].box.getBoundingClientRect()
  const middle = (top + bottom) / 2
  if (middle < 0 || middle > innerHeight || event.target.closest(TAKES_ARROWS)) return
  event.preventDefault()
  channel.use(player.part.name, ARROWS[event.key])
}

function onKey(event) {
  if (event.key === "p" && (event.ctrlKey || event.metaKey) && document.querySelector("[data-do=print]")) {
    take(event)
    printNotes()
  }
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return
  if (event.key === "Escape") closeMenus(null)
  if (ARROWS[event.key] && game()) onArrow(event, game())
  if (CLICKER[event.key] && channel.shown.is_presenting) {
    take(event) // Or a slider that has the focus would take the key as a large step.
    closeMenus(null)
    perform({ do: streamlit.hasDialog() ? "close" : CLICKER[event.key] })
  }
}

// A control that was only clicked or dragged must not keep the arrow keys from the game.
function freeArrows() {
  const control = document.activeElement
  if (game() && control.matches("[type=range], [type=radio], [type=checkbox]")) control.blur()
}

export function listen() {
  addEventListener("click", onClick, true)
  addEventListener("keydown", onKey, true)
  addEventListener("pointerup", () => setTimeout(freeArrows), true)
}
