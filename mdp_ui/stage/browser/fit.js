// Find how much height the first screen has left for a step's pictures. styles/fit.css fills it.

import { channel } from "./channel.js"
import * as streamlit from "./streamlit.js"

// What takes up the room. On a phone, a picture with a shape of its own takes the width instead.
const FILLERS = ".panes, .split, .gallery, .sheet, .exercise, .qr"
const FILLERS_ON_PHONE = ".pane:not(.shaped)"
const PHONE = matchMedia("(max-width: 640px)")
// With less, the page scrolls. A slide can't, so its pictures give way.
const LEAST_ROOM_REM = { alone: 15, shared: 10, slide: 7 }
// Under the sentence, so that it can gain a line and move nothing. A slide spares that only for a film.
const SPARE_LINE_REM = 1.6
const MARGIN_REM = 0.4
// What follows the sentence is kept on the first screen too, if it needs no more than this share.
const LARGEST_TAIL = 0.36
// A picture that would need this many widths of the stage to fill the room goes above its neighbour.
const TOO_WIDE = 1.1
// Of a narrow picture, the width is less than this many heights.
const NARROW = 1.5

// What is decided once a step is in place, and kept so that its controls hold still.
let kept = {}

const bounds = element => element.getBoundingClientRect()
const parts = stage => [...stage.querySelectorAll(".region > *")]
const totalHeight = elements => elements.reduce((sum, each) => sum + bounds(each).height, 0)

function setProperty(element, name, value) {
  if (element.style.getPropertyValue(name) !== value) element.style.setProperty(name, value)
}

// The height that a row needs besides its pictures: for their headings and their piles.
function extras(filler) {
  const slots = [...filler.querySelectorAll(":scope > .slot")]
  return Math.max(0, ...slots.map(slot => totalHeight([...slot.querySelectorAll(":scope > :not(.pane)")])))
}

// The height to leave under the pictures, from `end` down.
function tail(stage, end, sentence, rem) {
  const isSlide = channel.shown.is_presenting && !PHONE.matches
  const whole = Math.max(end, ...parts(stage).map(part => bounds(part).bottom)) - end
  const keepsAll = isSlide || (!PHONE.matches && whole < LARGEST_TAIL * (streamlit.floor() - bounds(stage).top))
  const spare = isSlide && !stage.querySelector(".controls:not([hidden])") ? MARGIN_REM : SPARE_LINE_REM
  kept.tail ??= (keepsAll ? whole : (sentence?.height ?? 0)) + spare * rem
  if (isSlide) kept.tail = Math.max(kept.tail, whole + MARGIN_REM * rem)
  return kept.tail
}

// The height of each picture, if all else keeps its own. Each filler comes with its extras.
function findRoom(stage) {
  const selector = PHONE.matches ? FILLERS_ON_PHONE : FILLERS
  const outermost = found => [...stage.querySelectorAll(found)].filter(each => each.offsetWidth && !each.parentElement.closest(selector))
  const [sentence] = outermost(".say:not(.notices *)").map(bounds)
  const fillers = outermost(selector).filter(filler => !sentence || bounds(filler).top < sentence.top)
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize)
  const end = sentence?.top ?? bounds(fillers.at(-1) ?? stage).bottom
  const unused = streamlit.floor() - streamlit.scrolled() - tail(stage, end, sentence, rem) - end
  const needs = new Map(fillers.map(filler => [filler, extras(filler)]))
  const room = [...needs.values()].reduce((left, need) => left - need, totalHeight(fillers) + unused) / (fillers.length || 1)
  const least = LEAST_ROOM_REM[channel.shown.is_presenting ? "slide" : fillers.length > 1 ? "shared" : "alone"] * rem
  return { room: Math.round(Math.max(room, least)), needs }
}

// A row is divided by the shape of its first picture.
function divide(row, room, width) {
  const { box, figure } = row.querySelector(".pane")?.pane ?? {}
  if (!figure?.span) kept.shapes.delete(row)
  else if (!kept.shapes.has(row)) kept.shapes.set(row, figure.span[0] / figure.span[1])
  const shape = kept.shapes.get(row)
  for (const child of row.children) child.toggleAttribute("data-leads", Boolean(shape) && child.contains(box))
  // Stacking can change the room, and so must not be undone by it.
  if (shape * room > TOO_WIDE * width) kept.stacked.add(row)
  row.toggleAttribute("data-stacked", Boolean(shape) && kept.stacked.has(row))
  row.toggleAttribute("data-narrow", shape < NARROW)
  setProperty(row, "--lead", String(shape ?? ""))
}

// All is measured before anything is set, so the page is laid out only once more.
export function fitStage() {
  const stage = streamlit.container("step")
  if (!stage) return
  const { place, address, is_presenting } = channel.shown
  const [world, width] = [/[?&]world=(\w+)/.exec(address)?.[1], stage.clientWidth]
  const key = [place, world, is_presenting, width, innerHeight, parts(stage).length, document.fonts.status].join()
  if (key !== kept.key) kept = { key, shapes: new WeakMap(), stacked: new WeakSet() }
  const { room, needs } = findRoom(stage)
  setProperty(stage, "--room", `${room}px`)
  needs.forEach((need, filler) => setProperty(filler, "--extras", `${need}px`))
  for (const row of stage.querySelectorAll(".region > .split, .gallery, .region > .player > .panes")) {
    // Stacked crowds have their piles beside them, where those take no height.
    divide(row, row.dataset.holds === "crowds" ? room : room - (needs.get(row) ?? 0), width)
  }
  document.body.classList.toggle("has-game", Boolean(stage.querySelector(".game")))
}
