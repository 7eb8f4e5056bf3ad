// The controls of parts.py, each made of the browser's own. One that has an event on its way keeps
// what the reader did to it until Python has answered.

import { channel } from "./channel.js"
import { assign, make } from "./markup.js"

const UNSENT = "cliffside unsent text"

export class Button {
  element = make(null, "button", { type: "button" })

  constructor() {
    this.element.onclick = click => !(this.part.is_single && click.detail > 1) && channel.use(this.part.name)
  }

  update({ label, hint, is_disabled }) {
    assign(this.element, { textContent: label, title: hint, disabled: is_disabled })
  }
}

export class Toggle {
  element = make(null, "label")
  input = make(this.element, "input", { type: "checkbox", onchange: () => channel.use(this.part.name, this.input.checked) })
  label = make(this.element, "span")

  update({ name, label, hint, is_disabled, value }) {
    assign(this.label, { textContent: label, title: hint })
    assign(this.input, { disabled: is_disabled })
    if (!channel.awaits(name)) this.input.checked = value
  }
}

export class Menu {
  element = make(null, "label")
  label = make(this.element, "span", { className: "name" })
  select = make(this.element, "select", { onchange: () => channel.use(this.part.name, this.select.value) })

  update(part, before) {
    assign(this.label, { textContent: part.label, title: part.hint, hidden: !part.shows_label })
    assign(this.select, { ariaLabel: part.label, disabled: part.is_disabled })
    const chosen = channel.awaits(part.name) ? this.select.value : part.value
    if (part.options !== before?.options || part.placeholder !== before.placeholder) {
      const blank = part.placeholder ? [make(null, "option", { value: "", text: part.placeholder, hidden: true })] : []
      this.select.replaceChildren(...blank, ...part.options.map(([value, text]) => new Option(text, value)))
    }
    assign(this.select, { value: chosen })
  }
}

export class Radios {
  static count = 0
  group = `radios ${Radios.count++}`
  element = make(null, "div", { role: "radiogroup", onchange: event => channel.use(this.part.name, event.target.value) })
  label = make(this.element, "span", { className: "name" })
  options = make(this.element, "div")

  update(part, before) {
    assign(this.element, { ariaLabel: part.label })
    assign(this.label, { textContent: part.label, hidden: !part.shows_label })
    assign(this.options, { className: `options as-${part.form}` })
    if (JSON.stringify(part.options) !== JSON.stringify(before?.options)) {
      this.options.replaceChildren()
      this.inputs = part.options.map(([value, text]) => {
        const option = make(this.options, "label")
        const input = make(option, "input", { type: "radio", name: this.group, value })
        make(option, "span", { textContent: text })
        return input
      })
    }
    if (channel.awaits(part.name)) return
    for (const input of this.inputs) assign(input, { checked: input.value === part.value, disabled: part.is_disabled })
  }
}

// What is being typed outlasts a reload, even if its box was never left.
function unsent(text) {
  try {
    if (text !== undefined) sessionStorage.setItem(UNSENT, JSON.stringify(text))
    return JSON.parse(sessionStorage.getItem(UNSENT))
  } catch {
    return null // storage.js tells the reader of a browser that stores nothing.
  }
}

export class TextBox {
  element = make(null, "label")
  label = make(this.element, "span", { className: "name" })
  isTyping = false

  constructor({ lines, longest }) {
    const input = lines > 1 ? make(this.element, "textarea", { rows: lines, spellcheck: false }) : make(this.element, "input", { type: "text", maxLength: longest })
    this.input = Object.assign(input, { autocomplete: "off", onblur: () => this.commit() })
    input.oninput = () => {
      this.isTyping = true
      unsent({ id: this.id, start: this.part.value, text: input.value })
    }
    input.onkeydown = event => {
      if (event.key !== "Enter" || event.isComposing || (lines > 1 && !event.ctrlKey && !event.metaKey)) return
      this.commit()
      if (this.part.submit) channel.use(this.part.submit)
    }
  }

  get id() {
    return `${channel.shown.place} ${this.part.name}`
  }

  update(part) {
    assign(this.label, { textContent: part.label, hidden: !part.shows_label })
    assign(this.input, { ariaLabel: part.label, title: part.hint, placeholder: part.placeholder, disabled: part.is_disabled })
    if (this.isTyping || channel.awaits(part.name)) return
    const kept = unsent()
    if (kept?.id === this.id && this.isSent) unsent(null)
    this.isTyping = kept?.id === this.id && kept.start === part.value && !this.isSent
    this.isSent = false
    assign(this.input, { value: this.isTyping ? kept.text : part.value })
  }

  commit() {
    if (!this.isTyping) return
    Object.assign(this, { isTyping: false, isSent: true })
    channel.use(this.part.name, this.input.value)
  }
}
