// One Plotly figure of a player: draws it in place, and takes clicks, strokes and keys.

import { Handle } from "./handle.js"
import { lightState, showLights } from "./lights.js"
import { assign, make, setMarkup } from "./markup.js"
import { Motion } from "./motion.js"
import { Plotly } from "./plotly.js"

const CLICK_SLACK_PX = 12
const MOST_ENLARGED = 1.15 // For text in a graph, which has been given only so much room.
const LARGEST_LINE_REM = 1.7 // A small graph stops growing before its text is huge.
const DIRECTIONS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] }
const CONFIG = { displayModeBar: false, doubleClick: false, typesetMath: false }

// Those of panes that have gone. Plotly redraws a graph faster than it starts a new one.
const spareGraphs = []

const classes = flags => Object.keys(flags).filter(name => flags[name]).join(" ")

// Turn the theme's colours and relative sizes into what Plotly understands.
function resolved(value, context, key = "") {
  if (typeof value === "string") {
    if (key.endsWith("color") && value.startsWith("var(")) return context.colour(value)
    const size = /^(size|width|[lrtb])$/.test(key) && /^([\d.]+)(u|em)$/.exec(value)
    return size ? size[1] * context[size[2]] : value
  }
  if (Array.isArray(value)) {
    const isData = /^([xyz]|text|hovertext)$/.test(key)
    return isData ? value : value.map(item => resolved(item, context, key))
  }
  if (value === null || typeof value !== "object") return value
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, resolved(v, context, k)]))
}

// Text that would be too small is enlarged a little or, failing that, left to the hover label.
function keepLegible(trace, smallest) {
  const size = trace.textfont?.size
  if (trace.meta === "symbols") {
    // Arrows on a tiny board have no room to grow, and nothing to give way to.
    const fits = Array.isArray(size) && Math.max(...size) >= 0.8 * smallest
    if (fits) trace.textfont.size = size.map(each => Math.max(each, smallest))
    return
  }
  if (typeof size !== "number") return
  if (size < 0.62 * smallest) trace.visible = false
  trace.textfont.size = Math.max(size, smallest)
}

// Plotly reuses a trace's elements in place, but never brings back a label that was once empty.
// A trace whose labels come and go needs an identity of its own for each pattern.
function identity(trace, index) {
  const pattern = [trace.text ?? []].flat().map(text => (text === "" ? 0 : 1)).join("")
  const hash = [...pattern].reduce((sum, bit) => (31 * sum + Number(bit) + 1) | 0, 0)
  return `t${index}${trace.mode ?? ""}${hash}`.replace(/\W/g, "_")
}

export class Pane {
  constructor(parent, onPick, redraw) {
    this.onPick = onPick
    this.slot = make(parent, "div", { className: "slot" })
    this.heading = make(this.slot, "p", { className: "heading" })
    this.box = make(this.slot, "div", { pane: this, onkeydown: event => this.key(event) })
    this.graph = this.box.appendChild(spareGraphs.shift() ?? make(null, "div", { className: "graph", ariaHidden: "true" }))
    this.motion = new Motion(this)
    this.cursor = make(this.box, "div", { className: "cursor" })
    this.marker = make(this.box, "div", { className: "marker", hidden: true })
    this.readout = make(this.box, "div", { className: "readout", ariaHidden: "true" })
    this.handle = new Handle(this)
    // Hover labels make every redraw slower, so they are set up only once a pointer comes.
    this.box.addEventListener("pointerenter", () => {
      this.isPointedAt = true
      redraw()
    }, { once: true })
    // Not `click`: a redraw between press and release swallows it, and Plotly repeats it for a tap.
    this.box.onpointerdown = press => this.press(press)
  }

  prepare(figure, alt, heading, pickable) {
    Object.assign(this, { figure, alt, pickable: pickable && Boolean(figure.targets?.length || figure.lattice) })
    const { span, isPaintable, handle } = figure
    const help = this.pickable ? " Move with the arrow keys, and choose with Enter." : ""
    setMarkup(this.heading, heading ?? "")
    this.motion.prepare(figure)
    assign(this.box, {
      className: classes({ pane: true, shaped: span, pickable: this.pickable, paintable: isPaintable, "has-handle": handle }),
      role: this.pickable ? "application" : handle ? "group" : "img",
      ariaLabel: alt + help,
    })
    this.box.style.setProperty("--shape", span ? span[0] / span[1] : 1)
    this.box.style.setProperty("--widest", figure.lines ? `${figure.lines * LARGEST_LINE_REM}rem` : "100vw")
    if (this.pickable) assign(this.box, { tabIndex: 0 })
    else this.box.removeAttribute("tabindex")
  }

  remove() {
    this.motion.stop()
    spareGraphs.push(this.graph)
    this.slot.remove()
  }

  // The figure as Plotly takes it.
  plotted(look, width, height, traces) {
    const context = { ...look, u: width / (this.figure.span?.[0] ?? 1) }
    const data = resolved(traces.filter(trace => trace.z || trace.x.length), context)
    const line = this.figure.lines && width / this.figure.lines
    data.forEach((trace, index) => {
      keepLegible(trace, line ? Math.min(look.smallest, MOST_ENLARGED * line) : look.smallest)
      if (trace.type === "scatter") trace.uid = identity(trace, index)
    })
    const clear = "rgba(0,0,0,0)"
    const layout = {
      font: { family: look.family, size: look.em, color: look.colour("var(--ink)") },
      hoverlabel: { font: { size: look.em } },
      paper_bgcolor: clear, plot_bgcolor: clear, dragmode: false, hovermode: "closest",
      ...resolved(this.figure.layout, context), width, height,
    }
    return { data, layout }
  }

  draw(look, width, height) {
    if (!width || !height) return
    const picture = [this.figure.data, this.figure.layout, width, height, look, this.isPointedAt]
    if (picture.every((each, i) => each === this.picture?.[i])) return this.mark()
    Object.assign(this, { picture, look })
    this.readout.textContent = ""
    const { data, layout } = this.plotted(look, width, height, this.figure.data.filter(trace => trace.meta !== "agent"))
    // Plotly would place a legend by the margins that the graph had before.
    if (layout.showlegend && this.graph._fullLayout?.width !== width) Plotly.purge(this.graph)
    Plotly.react(this.graph, data, layout, { ...CONFIG, staticPlot: !this.isPointedAt }).then(() => this.mark())
    this.box.dataset.drawn = Number(this.box.dataset.drawn ?? 0) + 1
    // So that it can shrink to fit a printed page.
    this.box.style.setProperty("--drawn", width / height)
    this.graph.querySelectorAll(".main-svg").forEach(svg => svg.setAttribute("viewBox", `0 0 ${width} ${height}`))
    this.graph.removeAllListeners?.("plotly_hover")
    this.graph.removeAllListeners?.("plotly_unhover")
    // On a board, Plotly's label would cover the next cell. Its words go above the picture instead.
    this.graph.on?.("plotly_hover", () => {
      this.readout.textContent = this.figure.span ? this.graph.querySelector(".hoverlayer").textContent : ""
    })
    this.graph.on?.("plotly_unhover", () => (this.readout.textContent = ""))
  }

  // What lies over the picture, and moves with no redrawing.
  mark() {
    if (!this.graph._fullLayout?.xaxis) return
    const [x, y] = this.figure.marker ?? []
    assign(this.marker, { hidden: !Number.isFinite(y) })
    if (!this.marker.hidden) this.marker.style.translate = this.toPixels([x, y]).map(at => `${at}px`).join(" ")
    this.motion.show()
    this.handle.show()
    showLights()
  }

  // From the figure's coordinates to those of its box. A point with no y is a whole column.
  toPixels([x, y]) {
    const { xaxis, yaxis } = this.graph._fullLayout
    return [xaxis._offset + xaxis.l2p(x), y === null ? null : yaxis._offset + yaxis.l2p(y)]
  }

  // Targets in pixels.
  places() {
    const [xs, ys] = this.figure.lattice ?? []
    return this.inPixels(this.figure.targets ?? ys.flatMap(y => xs.map(x => [x, y, [x, y]])))
  }

  inPixels(targets) {
    return targets.map(target => {
      const [x, y] = this.toPixels(target)
      return { id: target[2], x, y }
    })
  }

  press(start) {
    if (start.button !== 0 || !this.pickable || !this.graph._fullLayout) return
    const places = this.places()
    const stroke = new Map()
    let last = start
    const paintTo = ({ x, y }) => {
      const steps = Math.ceil(Math.hypot(x - last.x, y - last.y) / 3)
      for (let i = 0; i <= steps; i++) {
        const share = i / (steps || 1)
        const place = this.nearest(places, last.x + share * (x - last.x), last.y + share * (y - last.y))
        if (place && !stroke.has(place)) stroke.set(place, this.daub(place))
      }
      last = { x, y }
    }
    // On the window, because Plotly covers the page while a button is down.
    const done = new AbortController()
    const on = (name, action) => addEventListener(name, action, { signal: done.signal })
    done.signal.onabort = () => stroke.forEach(mark => mark.remove())
    on("pointercancel", () => done.abort())
    if (this.figure.isPaintable) {
      paintTo(start)
      on("pointermove", paintTo)
    }
    on("pointerup", end => {
      done.abort()
      const place = this.nearest(places, end.x, end.y)
      if (place) this.position = places.indexOf(place)
      if (stroke.size) this.onPick([...stroke.keys()].map(each => each.id))
      else if (place && !this.figure.isPaintable && Math.hypot(end.x - start.x, end.y - start.y) <= CLICK_SLACK_PX) this.onPick(place.id)
    })
  }

  // The target at a point of the window, if one is in reach.
  nearest(places, clientX, clientY) {
    const frame = this.box.getBoundingClientRect()
    const [x, y] = [clientX - frame.left, clientY - frame.top]
    const distance = place => Math.max(Math.abs(place.x - x), Math.abs((place.y ?? y) - y))
    const nearest = places.reduce((a, b) => (distance(b) < distance(a) ? b : a))
    const reach = this.figure.span ? (0.52 * frame.width) / this.figure.span[0] : Infinity
    return distance(nearest) <= reach ? nearest : null
  }

  daub({ x, y }) {
    const side = this.box.clientWidth / this.figure.span[0]
    return make(this.box, "div", { className: "daub", style: `left:${x}px;top:${y}px;width:${side}px;height:${side}px` })
  }

  key(event) {
    const direction = DIRECTIONS[event.key]
    const chooses = event.key === "Enter" || event.key === " "
    if (!this.pickable || !this.graph._fullLayout || !(direction || chooses)) return
    event.preventDefault()
    const places = this.places()
    let here = places[this.position] ?? places[0]
    if (chooses) this.onPick(this.figure.isPaintable ? [here.id] : here.id)
    else {
      const cost = place => {
        const [dx, dy] = [place.x - here.x, (place.y ?? 0) - (here.y ?? 0)]
        const ahead = dx * direction[0] + dy * direction[1]
        return ahead > 0.5 ? ahead + 3 * Math.abs(dx * direction[1] + dy * direction[0]) : Infinity
      }
      here = places.reduce((a, b) => (cost(b) < cost(a) ? b : a), here)
    }
    this.position = places.indexOf(here)
    if (this.figure.places) lightState(here.id)
    this.cursor.style.cssText = `left:${here.x}px;top:${here.y ?? this.box.clientHeight / 2}px`
  }
}
