// Show the parts of parts.py. Each has a view that stays, for as long as its place holds its like.

import { Button, Menu, Radios, TextBox, Toggle } from "./controls.js"
import { Dial } from "./dial.js"
import { assign, make, setMarkup } from "./markup.js"
import { Player } from "./player.js"
import { Turns } from "./turns.js"

class Html {
  element = make(null, "div")

  update({ markup, role }) {
    assign(this.element, { role: role || null })
    setMarkup(this.element, markup)
    this.element.toggleAttribute("data-table", Boolean(this.element.querySelector(":scope > :is(.sheet, .stages, .rounds)")))
  }
}

export class Box {
  element = make(null, "div")
  holder = this.element
  views = []

  update({ parts, share = 1 }) {
    assign(this.element.style, { flexGrow: share === 1 ? "" : String(share) })
    const spare = new Set(this.views)
    this.views = parts.map(part => {
      const view = [...spare].find(each => each.key === keyOf(part)) ?? viewOf(part)
      spare.delete(view)
      return view
    })
    spare.forEach(remove)
    this.views.forEach((view, i) => {
      const [before, part] = [view.part, parts[i]]
      view.part = part
      assign(view.element, { className: `${VIEWS.get(view.constructor)} ${part.look}`.trim() })
      view.update(part, before)
      if (this.holder.children[i] !== view.element) this.holder.insertBefore(view.element, this.holder.children[i] ?? null)
    })
  }

  *descendants() {
    for (const view of this.views) {
      yield view
      if (view instanceof Box) yield* view.descendants()
    }
  }
}

class Fold extends Box {
  element = make(null, "details")
  summary = make(this.element, "summary")
  holder = make(this.element, "div", { className: "box" })

  update(part) {
    assign(this.summary, { textContent: part.summary })
    super.update(part)
  }
}

// Boxes that each have a picture, under a name in bold.
class Gallery extends Box {
  turns = new Turns()
  holder = make(this.element, "div", { className: "gallery" })

  update(part) {
    super.update(part)
    if (!this.turns.element.parentNode) this.element.prepend(this.turns.element)
    this.turns.update(this.views.map(({ element }) => ({ element, name: element.querySelector("b").innerHTML })))
  }
}

// Each view, and its CSS class.
const VIEWS = new Map([
  [Html, "html"], [Box, "box"], [Fold, "fold"], [Gallery, "box"], [Button, "button"], [Toggle, "toggle"], [Menu, "choice"],
  [Radios, "radios"], [TextBox, "text-box"], [Dial, "dial"], [Player, "player"],
])

function classOf(part) {
  if (part.kind === "Box") return part.summary ? Fold : part.look === "scenarios" ? Gallery : Box
  if (part.kind === "Choice") return part.form === "menu" ? Menu : Radios
  return { Html, Button, Toggle, TextBox, Dial, Pictures: Player }[part.kind]
}

const keyOf = part => `${classOf(part).name} ${part.name}`

const viewOf = part => Object.assign(new (classOf(part))(part), { key: keyOf(part) })

export function remove(view) {
  view.views?.forEach(remove)
  view.isTyping = false // A box that is taken away loses the focus, which is no reason to report.
  view.destroy?.()
  view.element.remove()
}
