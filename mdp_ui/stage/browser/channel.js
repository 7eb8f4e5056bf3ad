// The browser's end of channel.py. Events are numbered, and sent again until Python has heard them.

import { patched } from "./patches.js"
import * as streamlit from "./streamlit.js"

const RESEND_MS = 1500
const AT_REST_MS = 300
// These don't come from the reader, so they don't stop a film or take what is being typed.
const UNPROMPTED = ["storage", "rest"]

export class Channel extends EventTarget {
  // The latest reply, and the description that it led to.
  reply = null
  shown = null
  // Whether events must wait, because a new visit has yet to be told of the saved work.
  isHeld = false
  #descriptions = new Map()
  #unheard = []
  #number = 0
  // A drag has one change on its way at a time. The newest waits here, by the name of its dial.
  #waiting = {}
  #isLetGo = false
  #answeredAt = 0
  #isRestDue = false
  #timer

  get isBusy() {
    return this.#unheard.length > 0 || Object.keys(this.#waiting).length > 0
  }

  // Whether Python has yet to hear of a change to this control, or of an event of this kind.
  awaits(name) {
    const concerns = ([, kind, detail]) => kind === name || (kind === "turn" ? name in detail : detail.name === name)
    return name in this.#waiting || this.#unheard.some(concerns)
  }

  send(kind, detail = {}) {
    if (!UNPROMPTED.includes(kind)) this.dispatchEvent(new Event("action"))
    this.#takeWaiting()
    const event = [++this.#number, kind, detail]
    if (this.isHeld && kind === "storage") this.#unheard.unshift(event)
    else this.#unheard.push(event)
    this.#transmit()
  }

  use(name, value) {
    this.send("use", { place: this.shown.place, name, value })
  }

  turn(name, value, isLetGo = false) {
    this.dispatchEvent(new Event("action"))
    this.#waiting[name] = value
    this.#isLetGo = isLetGo
    this.#carryOn()
  }

  letGo() {
    this.#isLetGo = true
    this.#carryOn()
  }

  // Returns the effects that are new, or null if the reply itself isn't.
  receive(component) {
    this.component = component
    const reply = JSON.parse(new TextDecoder().decode(component.data))
    const isNewVisit = reply.visit !== this.reply?.visit
    const seen = isNewVisit ? 0 : this.reply.version
    if (reply.version <= seen) return null
    if (isNewVisit) {
      this.#descriptions.clear()
      this.isHeld = true
    }
    if (!this.isHeld) this.#unheard = this.#unheard.filter(([number]) => number > reply.heard)
    this.reply = reply
    this.shown = patched(this.#descriptions.get(reply.base), reply.patch)
    this.#descriptions.set(reply.version, this.shown)
    for (const version of this.#descriptions.keys()) if (version < reply.base) this.#descriptions.delete(version)
    this.#answeredAt = performance.now()
    this.#isRestDue = reply.is_draft
    this.#carryOn()
    return reply.effects.filter(([version]) => version > seen).map(([, effects]) => effects)
  }

  // A new visit must have the reader's saved work before it hears what the last one missed.
  release() {
    if (!this.isHeld) return
    this.isHeld = false
    this.#unheard.forEach((event, i) => (event[0] = i + 1))
    this.#number = this.#unheard.length
    if (this.#number) this.#transmit()
    else this.#carryOn()
  }

  // Finish any draft at once.
  rest() {
    if (this.isBusy || this.#isRestDue) this.send("rest")
  }

  #takeWaiting() {
    if (Object.keys(this.#waiting).length) this.#unheard.push([++this.#number, "turn", this.#waiting])
    this.#waiting = {}
  }

  #transmit() {
    const delay = streamlit.untilGridReports()
    if (delay > 0) return this.#after(delay, () => this.#transmit())
    if (!this.isHeld && streamlit.isConnected()) {
      this.component.setStateValue("message", { visit: this.reply.visit, shown: this.reply.version, events: this.#unheard })
    }
    this.#carryOn()
  }

  // Decide what is to be sent next, and when.
  #carryOn() {
    // A turn doesn't wait for the answer to a rest: that may be a long job, which the turn cuts short.
    const isTurnDue = Object.keys(this.#waiting).length && this.#unheard.every(([, kind]) => kind === "rest")
    if (this.#unheard.length && !isTurnDue) {
      this.#after(RESEND_MS, () => (streamlit.isRunning() ? this.#carryOn() : this.#transmit()))
    } else if (isTurnDue) {
      // On a busy server, a drag leaves time for others.
      const delay = this.#isLetGo ? 0 : this.#answeredAt + this.reply.pause - performance.now()
      if (delay > 0) return this.#after(delay, () => this.#carryOn())
      this.#takeWaiting()
      this.#transmit()
    } else {
      this.#after(AT_REST_MS, () => this.rest())
    }
  }

  #after(delay, action) {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(action, delay)
    this.dispatchEvent(new Event("change"))
  }
}

export const channel = new Channel()
