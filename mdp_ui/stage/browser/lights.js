// Point at a term of the working, and its state lights up in the picture, or the other way round.
//
// A term has `data-reads`, its state's number among a figure's `places`, or `data-area`, a number
// among its `areas`. The lights lie over the picture, so nothing is redrawn or sent.

import { make } from "./markup.js"

const TERMS = "[data-reads], [data-area]"
const STEPS = { ArrowRight: 1, ArrowLeft: -1 }
// The size of a light, in pixels, is that of a cell but within these.
const SMALLEST = 16
const COLUMN_WIDTH = [5, 44]

let lit = {}
let lights = []

const all = (selector, within = document) => [...within.querySelectorAll(selector)]
const clamp = (value, [low, high]) => Math.max(low, Math.min(value, high))

function overState(pane, state) {
  const { places = [], span } = pane.figure
  const place = places.find(each => each[2] === state)
  if (!place) return null
  const [x, y] = pane.toPixels(place)
  const { t: top, h: height } = pane.graph._fullLayout._size
  const side = y === null ? clamp(pane.box.clientWidth / places.length, COLUMN_WIDTH) : Math.max(pane.box.clientWidth / span[0], SMALLEST)
  const [middle, tall] = y === null ? [top + height / 2, height] : [y, side]
  return { className: "light", style: `left:${x}px;top:${middle}px;width:${side}px;height:${tall}px` }
}

function overArea(pane, area) {
  const corners = pane.figure.areas?.[area]?.map(corner => pane.toPixels(corner).map(at => `${at}px`).join(" "))
  return corners?.length ? { className: "light area", style: `clip-path:polygon(${corners})` } : null
}

// Also after each drawing, which may have changed the terms or moved the states.
export function showLights() {
  const { reads, area } = lit
  lights.forEach(each => each.remove())
  lights = []
  all(".lit").forEach(term => term.classList.remove("lit"))
  const terms = reads || area ? all(reads ? `[data-reads="${reads}"]` : `[data-area="${area}"]`) : []
  if (!terms.length) return
  terms.forEach(term => term.classList.add("lit"))
  for (const { pane } of all(".pane[data-drawn]")) {
    const shape = reads ? overState(pane, Number(reads)) : overArea(pane, area)
    if (shape) lights.push(make(pane.box, "div", shape))
  }
}

function light({ reads, area } = {}) {
  if (reads === lit.reads && area === lit.area) return
  lit = { reads, area }
  showLights()
}

export const lightState = state => light({ reads: state?.toString() })

function onPointer({ target, x, y }) {
  const pane = target.closest?.(".pane")?.pane
  if (pane?.figure.places?.length && pane.graph._fullLayout && document.querySelector(TERMS)) {
    lightState(pane.nearest(pane.inPixels(pane.figure.places), x, y)?.id)
  } else if (!target.matches?.(".dragcover")) light(target.closest?.(TERMS)?.dataset)
}

// A table is one stop for the Tab key. Left and right then go through its terms.
function onKey(event) {
  const sheet = STEPS[event.key] && !event.altKey && event.target.closest?.(".sheet")
  const terms = sheet ? all(TERMS, sheet) : []
  if (!terms.length) return
  event.preventDefault()
  const next = terms[clamp(terms.indexOf(event.target) + STEPS[event.key], [0, terms.length - 1])]
  Object.assign(next, { tabIndex: -1 }).focus()
}

addEventListener("pointermove", onPointer)
addEventListener("pointerdown", onPointer)
addEventListener("keydown", onKey)
addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && light(target.closest(TERMS)?.dataset))
document.documentElement.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && light())
