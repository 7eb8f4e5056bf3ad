// On a phone, pictures take turns. This is the switch between them, which Python never hears of.

import { channel } from "./channel.js"
import { assign, make, setMarkup } from "./markup.js"

export class Turns {
  element = make(null, "div", { className: "turns", role: "group", ariaLabel: "Picture in view" })

  // Each item has its `element`, and a `name` in HTML. A step opens on the item at `first`.
  update(items, first = 0) {
    const { place } = channel.shown
    if (place !== this.place || this.chosen >= items.length) this.chosen = null
    Object.assign(this, { items, place, first })
    assign(this.element, { hidden: items.length < 2 })
    while (this.element.children.length > items.length) this.element.lastChild.remove()
    items.forEach(({ name }, i) => setMarkup(this.element.children[i] ?? this.addButton(i), `<span>${name}</span>`))
    this.show()
  }

  addButton(index) {
    const onclick = () => {
      this.chosen = index
      this.show()
    }
    return make(this.element, "button", { onclick })
  }

  show() {
    this.items.forEach(({ element }, i) => {
      const isShown = i === (this.chosen ?? this.first)
      element.toggleAttribute("data-waits", !isShown)
      assign(this.element.children[i], { ariaPressed: String(isShown) })
    })
  }
}
