// A dial (dials.py): a slider that answers while it is dragged, and a box to type its number in.

import { channel } from "./channel.js"
import { assign, make } from "./markup.js"

// As people type it: 0.9, 0,9, −2, 2/3, 20% or 1e-6.
function parse(text) {
  const parts = text.trim().replace("−", "-").replace(",", ".").replace(/%$/, "/100").split("/")
  const [above, below = 1] = parts.map(part => (part.trim() ? Number(part) : NaN))
  return parts.length > 2 ? NaN : above / below
}

export class Dial {
  element = make(null, "div")
  label = make(this.element, "span", { className: "name" })
  slider = make(this.element, "input", { type: "range", oninput: () => this.slide(), onchange: () => channel.letGo() })
  box = make(this.element, "input", { type: "text", autocomplete: "off", enterKeyHint: "done", onchange: () => this.commit() })
  fault = make(this.element, "small", { role: "alert", hidden: true })
  isTyping = false

  constructor() {
    this.box.oninput = () => (this.isTyping = this.fault.hidden = true)
    this.box.onblur = () => this.commit()
  }

  update(part) {
    const place = value => String(part.is_logarithmic ? Math.log10(value) : value)
    const inputMode = part.limits[0] < 0 || part.is_logarithmic ? "text" : "decimal"
    assign(this.slider, { min: place(part.low), max: place(part.high), step: String(part.step), ariaLabel: part.label, hidden: part.low === part.high })
    assign(this.label, { textContent: part.label, title: part.hint })
    assign(this.box, { ariaLabel: `${part.label}, as a number`, inputMode })
    if (this.isTyping || channel.awaits(part.name)) return
    assign(this.slider, { value: place(part.value) })
    this.show(part.text)
  }

  show(text) {
    assign(this.box, { value: text, ariaInvalid: null })
    assign(this.slider, { ariaValueText: text })
    assign(this.fault, { hidden: true })
  }

  slide() {
    const place = Number(this.slider.value)
    const value = this.part.is_logarithmic ? Number(`1e${place}`) : place
    this.isTyping = false
    this.show(String(value).replace("-", "−"))
    this.turn(value, false)
  }

  commit() {
    if (!this.isTyping) return
    this.isTyping = false
    const [value, [low, high]] = [parse(this.box.value), this.part.limits]
    if (value >= low && value <= high && (!this.part.is_whole || Number.isInteger(value))) return this.turn(value, true)
    assign(this.fault, { hidden: false, textContent: this.part.rule })
    this.box.ariaInvalid = "true"
  }

  // The address leaves out a parameter that is at its default.
  turn(value, isLetGo) {
    channel.turn(this.part.name, value === this.part.default ? null : value, isLetGo)
  }
}
