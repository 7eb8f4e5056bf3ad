// A point of a figure that the reader moves, by pointer or by arrow keys (see stage/plane.py).

import { channel } from "./channel.js"
import { assign, make } from "./markup.js"

const ARROWS = { ArrowUp: [0, 1], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowLeft: [-1, 0] }
// Presses of an arrow key that cross the picture, without and with Shift.
const PRESSES = 40
const LONG_PRESSES = 8

export class Handle {
  constructor(pane) {
    this.pane = pane
    this.element = make(pane.box, "div", { className: "handle", role: "application", tabIndex: 0, hidden: true })
    this.element.onkeydown = event => this.key(event)
    pane.box.addEventListener("pointerdown", event => this.press(event))
  }

  get axes() {
    const { xaxis, yaxis } = this.pane.graph._fullLayout
    return [xaxis, yaxis]
  }

  // It stays ahead of the picture until Python has heard where it is.
  show() {
    const { handle } = this.pane.figure
    assign(this.element, { hidden: !handle })
    if (!handle) return
    if (!this.at || !(this.isHeld || channel.awaits(handle.name))) this.at = handle.at
    const [x, y] = this.pane.toPixels(this.at)
    const place = this.at.map(each => Number(each.toPrecision(5))).join(", ")
    this.element.style.translate = `${x}px ${y}px`
    assign(this.element, { ariaLabel: `${handle.label}, at ${place}. Move it with the arrow keys.` })
  }

  // To round numbers, which are less than a hundredth of the picture apart.
  moveTo(point, isLetGo) {
    this.at = this.axes.map(({ range: [low, high] }, i) => {
      const unit = 10 ** Math.floor(Math.log10((high - low) / 100))
      return Number((unit * Math.round(Math.max(low, Math.min(point[i], high)) / unit)).toPrecision(12))
    })
    channel.turn(this.pane.figure.handle.name, this.at.join("_"), isLetGo)
    this.show()
  }

  // A mouse takes the point from anywhere. A finger that misses it may scroll the page, or tap.
  press(start) {
    if (this.element.hidden || start.button !== 0) return
    const follow = ({ x, y }, isLetGo) => {
      if (this.element.hidden) return
      const { left, top } = this.pane.box.getBoundingClientRect()
      this.moveTo(this.axes.map((axis, i) => axis.p2l([x - left, y - top][i] - axis._offset)), isLetGo)
    }
    // On the window, because Plotly covers the page while a button is down.
    const done = new AbortController()
    const on = (name, action) => addEventListener(name, action, { signal: done.signal })
    done.signal.onabort = () => (this.isHeld = false)
    this.isHeld = start.pointerType === "mouse" || start.target === this.element
    if (this.isHeld) on("pointermove", move => follow(move, false))
    on("pointercancel", () => done.abort())
    on("pointerup", end => {
      done.abort()
      follow(end, true)
      this.element.focus({ preventScroll: true })
    })
  }

  key(event) {
    const direction = ARROWS[event.key]
    if (!direction || event.altKey || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    const presses = event.shiftKey ? LONG_PRESSES : PRESSES
    this.moveTo(this.axes.map(({ range: [low, high] }, i) => this.at[i] + (direction[i] * (high - low)) / presses), true)
  }
}
