// The browser's half of mdp_ui/plot.py: draws Plotly figures in place, plays films, reports picks.

const FRAME_MS = 380
const CLICK_SLACK_PX = 12
const SEEK_DELAY_MS = 200
const SMALLEST_TEXT_PX = 10
const DIRECTIONS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] }
const ARROWS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" }
const TAKES_ARROWS = "input, textarea, [role=slider], [role=radio], [role=menu], [role=application], [role=dialog]"
const CONFIG = { displayModeBar: false, doubleClick: false, typesetMath: false }
const ICONS = {
  back: "M6 5h2.5v14H6zM19 5v14l-10-7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M15.500 5H18v14h-2.500zM5 5v14l10-7z",
}

function loadPlotly(address) {
  window.cliffsidePlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address })
    script.onload = () => resolve(window.Plotly)
    script.onerror = () => { window.cliffsidePlotly = null; script.remove(); reject() }
    document.head.append(script)
  })
  return window.cliffsidePlotly
}

function add(parent, tag, className, attributes = {}) {
  const element = parent.appendChild(document.createElement(tag))
  element.className = className
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  return element
}

const icon = name => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`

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

class Pane {
  constructor(parent, player) {
    this.player = player
    this.slot = add(parent, "div", "slot")
    this.heading = add(this.slot, "p", "heading")
    this.box = add(this.slot, "div", "pane")
    this.graph = add(this.box, "div", "graph", { "aria-hidden": "true" })
    this.cursor = add(this.box, "div", "cursor")
    this.readout = add(this.box, "div", "readout", { "aria-hidden": "true" })
    // Hover labels make every redraw slower, so they are set up only once a pointer comes.
    this.box.addEventListener("pointerenter", () => {
      this.pointedAt = player.stale = true
      this.picture = null
      player.draw()
    }, { once: true })
    // Not `click`: a redraw between press and release swallows it, and Plotly repeats it for a tap.
    this.box.onpointerdown = press => this.press(press)
    this.box.onkeydown = event => this.key(event)
  }

  prepare(figure, alt, { pickable, headed }) {
    this.heading.textContent = headed ? alt : ""
    this.figure = figure
    this.pickable = pickable && figure.targets?.length > 0
    this.box.classList.toggle("shaped", Boolean(figure.span))
    this.box.classList.toggle("pickable", this.pickable)
    this.box.classList.toggle("paintable", Boolean(figure.isPaintable))
    this.box.style.setProperty("--shape", figure.span ? figure.span[0] / figure.span[1] : 1)
    this.box.setAttribute("role", this.pickable ? "application" : "img")
    const help = this.pickable ? " Move with the arrow keys, and choose with Enter." : ""
    this.box.setAttribute("aria-label", alt + help)
    if (this.pickable) this.box.tabIndex = 0
    else this.box.removeAttribute("tabindex")
  }

  draw(Plotly, look) {
    const { clientWidth: width, clientHeight: height } = this.box
    if (!width || !height) return
    const picture = JSON.stringify([this.figure.data, this.figure.layout, width, height, look.signature])
    if (picture === this.picture) return
    this.picture = picture
    const context = { ...look, u: width / (this.figure.span?.[0] ?? 1) }
    const data = resolved(this.figure.data.filter(trace => trace.z || trace.x.length), context)
    data.forEach((trace, index) => {
      keepLegible(trace, look.smallest)
      if (trace.type === "scatter") trace.uid = identity(trace, index)
    })
    const clear = "rgba(0,0,0,0)"
    const layout = {
      font: { family: look.family, size: look.em, color: look.colour("var(--ink)") },
      hoverlabel: { font: { size: look.em } },
      paper_bgcolor: clear, plot_bgcolor: clear, dragmode: false, hovermode: "closest",
      ...resolved(this.figure.layout, context), width, height,
    }
    this.drawing = Plotly.react(this.graph, data, layout, { ...CONFIG, staticPlot: !this.pointedAt })
    this.graph.removeAllListeners?.("plotly_hover")
    this.graph.removeAllListeners?.("plotly_unhover")
    // On a board, Plotly's label would cover the next cell. Its words go above the picture instead.
    this.graph.on?.("plotly_hover", () => {
      this.readout.textContent = this.figure.span ? this.graph.querySelector(".hoverlayer").textContent : ""
    })
    this.graph.on?.("plotly_unhover", () => (this.readout.textContent = ""))
  }

  // Targets in pixels. One with no y is a whole column.
  places() {
    const { xaxis, yaxis } = this.graph._fullLayout
    return this.figure.targets.map(([x, y, id]) => ({
      id,
      x: xaxis._offset + xaxis.l2p(x),
      y: y === null ? null : yaxis._offset + yaxis.l2p(y),
    }))
  }

  press(start) {
    if (start.button !== 0 || !this.pickable || !this.graph._fullLayout) return
    // A tap leaves the focus where it was, and with it anything that has just been typed.
    if (document.activeElement?.matches("input, textarea")) document.activeElement.blur()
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
      if (stroke.size) this.player.pick([...stroke.keys()].map(each => each.id))
      else if (place && !this.figure.isPaintable && Math.hypot(end.x - start.x, end.y - start.y) <= CLICK_SLACK_PX) this.player.pick(place.id)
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
    return add(this.box, "div", "daub", { style: `left:${x}px;top:${y}px;width:${side}px;height:${side}px` })
  }

  key(event) {
    const direction = DIRECTIONS[event.key]
    const chooses = event.key === "Enter" || event.key === " "
    if (!this.pickable || !this.graph._fullLayout || !(direction || chooses)) return
    event.preventDefault()
    const places = this.places()
    let here = places[this.position] ?? places[0]
    if (chooses) this.player.pick(this.figure.isPaintable ? [here.id] : here.id)
    else {
      const cost = place => {
        const [dx, dy] = [place.x - here.x, (place.y ?? 0) - (here.y ?? 0)]
        const ahead = dx * direction[0] + dy * direction[1]
        return ahead > 0.5 ? ahead + 3 * Math.abs(dx * direction[1] + dy * direction[0]) : Infinity
      }
      here = places.reduce((a, b) => (cost(b) < cost(a) ? b : a), here)
    }
    this.position = places.indexOf(here)
    this.cursor.style.cssText = `left:${here.x}px;top:${here.y ?? this.box.clientHeight / 2}px`
  }
}

class Player {
  constructor(parent) {
    this.root = add(parent, "div", "player")
    this.stage = add(this.root, "div", "stage")
    this.aside = add(this.stage, "div", "aside")
    this.controls = add(this.root, "div", "controls")
    this.caption = add(this.root, "p", "say", { "aria-live": "polite" })
    this.failure = add(this.root, "p", "say problem brief", { role: "alert", hidden: "" })
    this.probe = add(this.root, "span", "probe")
    Object.assign(this, { panes: [], picks: [], echoes: [] })

    const button = (name, label, action) => {
      const element = add(this.controls, "button", name, { "aria-label": label, title: label })
      element.innerHTML = icon(name)
      element.onclick = action
      return element
    }
    button("back", "Step back", () => this.jump(this.index - 1))
    this.playButton = button("play", "Play", () => (this.timer ? this.jump(this.index) : this.play()))
    button("forward", "Step forward", () => this.jump(this.index + 1))
    this.slider = add(this.controls, "input", "", { type: "range", min: 0, "aria-label": "Position" })
    this.slider.oninput = () => this.jump(Number(this.slider.value))
    this.label = add(this.controls, "span", "position")

    this.root.addEventListener("clicker", event => this.clicker(event))
    this.listening = new AbortController()
    const { signal } = this.listening
    addEventListener("keydown", event => this.arrow(event), { signal })
    // A control that was only clicked or dragged must not keep the arrow keys from the game.
    addEventListener("pointerup", () => setTimeout(() => {
      const control = document.activeElement
      if (this.data.takesArrows && control.matches("[type=range], [role=slider], [role=radio], [type=checkbox]")) control.blur()
    }), { signal, capture: true })
    this.observer = new ResizeObserver(() => this.draw())
    this.observer.observe(this.stage)
  }

  update(component) {
    const before = this.data
    this.component = component
    this.data = JSON.parse(new TextDecoder().decode(component.data))
    const { frames, at, autoplay, spare, seekable } = this.data
    // Python repeats each position that we report. Follow it only when it has moved by itself.
    const echo = this.echoes.indexOf(at)
    if (echo >= 0) this.echoes.splice(0, echo + 1)
    else if (at !== before?.at) this.at = at
    const gaps = frames.map(frame => Math.abs(frame.at - this.at))
    this.root.style.setProperty("--spare", `${spare + (seekable ? 2.6 : 0)}rem`)
    this.controls.hidden = !seekable
    this.slider.max = frames.length - 1
    this.look = null
    this.show(gaps.indexOf(Math.min(...gaps)))
    if (autoplay && autoplay !== before?.autoplay) this.play(0)
    else if (!autoplay && before?.autoplay) this.pause()
    if (!this.Plotly) this.load()
  }

  load() {
    loadPlotly(this.data.plotly).then(Plotly => {
      this.Plotly = Plotly
      this.failure.hidden = true
      this.draw()
    }, () => {
      this.failure.hidden = false
      this.failure.textContent = "The pictures could not be loaded. Check your connection. "
      const again = add(this.failure, "button", "again")
      again.textContent = "Try again"
      again.onclick = () => document.querySelectorAll(".player").forEach(each => each.parentElement.player.load())
    })
  }

  // Only while the picture can be seen. Otherwise the keys scroll the page, as usual.
  arrow(event) {
    const { top, bottom } = this.stage.getBoundingClientRect()
    const middle = (top + bottom) / 2
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
    if (!(this.data.takesArrows && ARROWS[event.key] && isPlain && middle > 0 && middle < innerHeight)) return
    if (event.target.closest(TAKES_ARROWS)) return
    event.preventDefault()
    this.pick(ARROWS[event.key])
  }

  show(index) {
    const { frames, alts } = this.data
    this.index = Math.max(0, Math.min(index, frames.length - 1))
    const frame = frames[this.index]
    while (this.panes.length < frame.figures.length) this.panes.push(new Pane(this.stage, this))
    while (this.panes.length > frame.figures.length) this.remove(this.panes.pop())
    frame.figures.forEach((figure, i) => {
      const base = frames[0].figures[i]
      const traces = () => figure.data.map((trace, t) => ({ ...base.data[t], ...trace }))
      const whole = figure.isPatch ? { ...base, ...figure, data: traces() } : figure
      this.panes[i].prepare(whole, alts[i], this.data)
    })
    for (const part of ["aside", "caption"]) {
      this[part].hidden = !frame[part]
      this[part].innerHTML = frame[part] // Python has escaped every name in it.
    }
    const [sheet, row] = [".sheet", ".marked"].map(selector => this.aside.querySelector(selector))
    if (row) sheet.scrollTop = row.offsetTop - sheet.clientHeight / 2
    // style.css keeps the outcome of a game out of sight until its film has ended.
    this.root.classList.toggle("ended", Boolean(this.data.autoplay) && this.index === frames.length - 1)
    this.slider.value = this.index
    this.slider.setAttribute("aria-valuetext", frame.label)
    this.label.textContent = frame.label
    this.stale = true
    this.draw()
  }

  draw() {
    const size = `${this.stage.clientWidth} ${this.stage.clientHeight}`
    if (!this.Plotly || (!this.stale && size === this.size)) return
    if (size !== this.size) this.look = null
    Object.assign(this, { size, stale: false })
    this.look ??= this.readLook()
    this.panes.forEach(pane => pane.draw(this.Plotly, this.look))
    this.root.dataset.drawn = Number(this.root.dataset.drawn ?? 0) + 1
  }

  readLook() {
    const style = getComputedStyle(this.probe)
    const known = {}
    const colour = name => (known[name] ??= ((this.probe.style.color = name), style.color))
    const smallest = parseFloat(style.minWidth) || SMALLEST_TEXT_PX
    const signature = [colour("var(--ink)"), style.fontSize]
    return { colour, smallest, signature, em: parseFloat(style.fontSize), family: style.fontFamily }
  }

  jump(index) {
    this.pause()
    this.show(index)
    this.at = this.data.frames[this.index].at
    this.seekTimer = setTimeout(() => {
      if (!this.data.seekable || (this.at === this.data.at && !this.echoes.length)) return
      this.echoes.push(this.at)
      this.component.setTriggerValue("seek", this.at)
    }, SEEK_DELAY_MS)
  }

  play(from = this.index < this.data.frames.length - 1 ? this.index + 1 : 0) {
    this.pause()
    this.show(from)
    this.at = this.data.frames[this.index].at
    if (this.index === this.data.frames.length - 1) return this.jump(this.index)
    this.setButton("pause", "Pause")
    // Long films speed up once their first frames have shown the idea.
    const wait = this.index < 12 ? FRAME_MS : FRAME_MS / 3
    this.timer = setTimeout(() => this.play(this.index + 1), wait)
  }

  pause() {
    clearTimeout(this.timer)
    clearTimeout(this.seekTimer)
    this.timer = null
    this.setButton("play", "Play")
  }

  setButton(name, label) {
    if (this.playButton.title === label) return
    this.playButton.innerHTML = icon(name)
    this.playButton.title = this.playButton.ariaLabel = label
  }

  clicker(event) {
    const frames = this.data.frames
    for (let i = this.index + event.detail; frames[i]; i += event.detail) {
      if (frames[i].is_stop) {
        event.preventDefault()
        return this.jump(i)
      }
    }
  }

  pick(id) {
    window.cliffsidePicks = Math.max(Date.now(), (window.cliffsidePicks ?? 0) + 1)
    this.picks = [...this.picks.slice(-30), [this.data.visit, window.cliffsidePicks, id]]
    this.component.setStateValue("picks", this.picks)
  }

  remove(pane) {
    pane.drawing?.then(() => this.Plotly.purge(pane.graph)) // Plotly fails if purged in mid-draw.
    pane.slot.remove()
  }

  destroy() {
    this.pause()
    this.observer.disconnect()
    this.listening.abort()
    this.panes.forEach(pane => this.remove(pane))
    this.root.remove()
  }
}

export default function (component) {
  const parent = component.parentElement
  parent.player ??= new Player(parent)
  parent.player.update(component)
  return () => {
    parent.player?.destroy()
    parent.player = null
  }
}
