// The browser's half of mdp_ui/widgets/dials.py. One change is on its way at a time, and the newest
// waits for its answer, so a drag goes as fast as the server can follow and never queues.

const LOST_AFTER_MS = 3000
const AT_REST_MS = 300

function make(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties))
}

// As people type it: 0.9, 0,9, −2, 2/3, 20% or 1e-6.
function parse(text) {
  const parts = text.trim().replace("−", "-").replace(",", ".").replace(/%$/, "/100").split("/")
  const [above, below = 1] = parts.map(part => (part.trim() ? Number(part) : NaN))
  return parts.length > 2 ? NaN : above / below
}

class Dial {
  constructor(panel) {
    this.row = Object.assign(document.createElement("div"), { className: "dial" })
    this.label = make(this.row, "span", { className: "name" })
    this.slider = make(this.row, "input", { type: "range" })
    this.box = make(this.row, "input", { type: "text", autocomplete: "off", enterKeyHint: "done" })
    this.fault = make(this.row, "small", { role: "alert", hidden: true })
    const slide = () => {
      const place = Number(this.slider.value)
      const value = this.spec.isLogarithmic ? Number(`1e${place}`) : place
      this.show(String(value).replace("-", "−"))
      panel.change(this.spec.name, value)
    }
    this.slider.oninput = slide
    this.slider.onchange = () => panel.send() // Let go: don't let a later click overtake it.
    this.box.oninput = () => (this.isTyping = this.fault.hidden = true)
    this.box.onblur = () => (this.isTyping = false)
    this.box.onchange = () => {
      const [value, [low, high]] = [parse(this.box.value), this.spec.limits]
      const fits = value >= low && value <= high && (!this.spec.isWhole || Number.isInteger(value))
      if (!fits) return this.refuse()
      this.show(this.box.value)
      panel.change(this.spec.name, value)
      panel.send()
    }
  }

  show(text) {
    this.box.value = text
    this.slider.ariaValueText = text
    this.isTyping = false
    this.fault.hidden = true
    this.box.ariaInvalid = null
  }

  refuse() {
    Object.assign(this.fault, { hidden: false, textContent: this.spec.rule })
    this.box.ariaInvalid = "true"
    this.isTyping = false
  }

  update(spec, isBusy) {
    const hasMoved = spec.value !== this.spec?.value
    this.spec = spec
    const place = value => (spec.isLogarithmic ? Math.log10(value) : value)
    Object.assign(this.slider, { min: place(spec.low), max: place(spec.high), step: spec.step, ariaLabel: spec.label })
    Object.assign(this.label, { textContent: spec.label, title: spec.help })
    Object.assign(this.box, { ariaLabel: `${spec.label}, as a number`, inputMode: spec.limits[0] < 0 || spec.isLogarithmic ? "text" : "decimal" })
    this.slider.hidden = spec.low === spec.high
    if (isBusy || this.isTyping || !(hasMoved || this.fault.hidden)) return
    this.slider.value = place(spec.value)
    this.show(spec.text)
  }
}

// A setting that has a few named values.
class Menu {
  constructor(panel, spec) {
    this.row = Object.assign(document.createElement("label"), { className: "dial" })
    make(this.row, "span", { className: "name", textContent: spec.label, title: spec.help })
    this.select = make(this.row, "select", { ariaLabel: spec.label })
    for (const [value, textContent] of spec.options) make(this.select, "option", { value, textContent })
    this.select.onchange = () => {
      panel.change(spec.name, this.select.value)
      panel.send()
    }
  }

  update(spec, isBusy) {
    if (!isBusy) this.select.value = spec.value
  }
}

class Panel {
  constructor(parent) {
    this.root = make(parent, "div", { className: "dials" })
    this.main = make(this.root, "div", { className: "main" })
    this.fold = make(this.root, "details")
    make(this.fold, "summary", { textContent: "More settings" })
    this.rest = make(this.fold, "div", { className: "rest" })
    make(this.fold, "button", { textContent: "Reset", onclick: () => this.tell("reset") })
    Object.assign(this, { dials: new Map(), waiting: {}, sent: {}, number: 0 })
    this.narrow = matchMedia("(max-width: 900px)")
    this.narrow.onchange = () => this.update(this.component)
  }

  get isAnswered() {
    return this.component.data.heard >= this.number || Date.now() > this.sentAt + LOST_AFTER_MS
  }

  tell(kind, detail) {
    this.number = report(this.component, this.component.data.visit, kind, detail)
    this.sentAt = Date.now()
  }

  change(name, value) {
    this.waiting[name] = value
    if (this.isAnswered) this.sendAfterRest()
  }

  // On a busy server, a drag leaves time for others. Letting go sends the value at once.
  sendAfterRest() {
    const wait = (this.answeredAt ?? 0) + this.component.data.rest - Date.now()
    if (wait <= 0 || !Object.keys(this.waiting).length) return this.send()
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.send(), wait)
  }

  send() {
    if (!Object.keys(this.waiting).length) return
    this.tell("turn", this.waiting)
    this.sent = { ...this.sent, ...this.waiting }
    this.waiting = {}
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.send(), LOST_AFTER_MS)
  }

  update(component) {
    this.component = component
    const { dials: specs, hasCutCorners } = component.data
    if (this.isAnswered) this.sent = {}
    const shown = specs.filter(spec => spec.isInView).slice(0, this.narrow.matches ? 2 : component.data.room)
    for (const [name, dial] of this.dials) {
      if (!specs.some(spec => spec.name === name)) dial.row.remove(), this.dials.delete(name)
    }
    for (const [box, some] of [[this.main, shown], [this.rest, specs.filter(spec => !shown.includes(spec))]]) {
      some.forEach((spec, i) => {
        if (!this.dials.has(spec.name)) this.dials.set(spec.name, spec.options ? new Menu(this, spec) : new Dial(this))
        const dial = this.dials.get(spec.name)
        dial.update(spec, spec.name in this.waiting || spec.name in this.sent)
        if (box.children[i] !== dial.row) box.insertBefore(dial.row, box.children[i] ?? null)
      })
    }
    if (!this.isAnswered) return
    this.answeredAt = Date.now()
    this.sendAfterRest()
    if (hasCutCorners && this.isAnswered && !Object.keys(this.waiting).length) {
      clearTimeout(this.timer)
      this.timer = setTimeout(() => this.tell("rest"), AT_REST_MS)
    }
  }
}

export default function (component) {
  const parent = component.parentElement
  parent.panel ??= new Panel(parent)
  parent.panel.update(component)
  return () => {
    clearTimeout(parent.panel?.timer)
    parent.panel?.root.remove()
    parent.panel = null
  }
}
