// The browser's half of mdp_ui/plot.py: draws Plotly figures in place, plays films, reports picks.

const FRAME_MS = 380
const CLICK_SLACK_PX = 12
const SEEK_DELAY_MS = 200
const SMALLEST_TEXT_PX = 10
const DIRECTIONS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] }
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
    script.onerror = () => { window.cliffsidePlotly = null; reject(new Error("Plotly did not load")) }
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

class Pane {
  constructor(parent, player) {
    this.player = player
    this.slot = add(parent, "div", "slot")
    this.heading = add(this.slot, "p", "heading")
    this.box = add(this.slot, "div", "pane")
    this.graph = add(this.box, "div", "graph", { "aria-hidden": "true" })
    this.cursor = add(this.box, "div", "cursor")
    // Hover labels make every redraw slower, so they are set up only once a pointer comes.
    this.box.addEventListener("pointerenter", () => {
      this.pointedAt = player.stale = true
      this.picture = null
      player.draw()
    }, { once: true })
    // Not `click`: a redraw between press and release swallows it, and Plotly repeats it for a tap.
    this.box.onpointerdown = press => {
      // On the window, because Plotly covers the page while a button is down.
      const done = new AbortController()
      addEventListener("pointercancel", () => done.abort(), { signal: done.signal })
      addEventListener("pointerup", release => {
        done.abort()
        const moved = Math.hypot(release.x - press.x, release.y - press.y)
        if (press.button === 0 && moved <= CLICK_SLACK_PX) this.click(release)
      }, { signal: done.signal })
    }
    this.box.onkeydown = event => this.key(event)
  }

  prepare(figure, alt, { pickable, headed }) {
    this.heading.textContent = headed ? alt : ""
    this.figure = figure
    this.pickable = pickable && figure.targets?.length > 0
    this.box.classList.toggle("shaped", Boolean(figure.span))
    this.box.classList.toggle("pickable", this.pickable)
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
    data.forEach(trace => keepLegible(trace, look.smallest))
    const clear = "rgba(0,0,0,0)"
    const layout = {
      font: { family: look.family, size: look.em, color: look.colour("var(--ink)") },
      hoverlabel: { font: { size: look.em } },
      paper_bgcolor: clear, plot_bgcolor: clear, dragmode: false, hovermode: "closest",
      ...resolved(this.figure.layout, context), width, height,
    }
    this.drawing = Plotly.react(this.graph, data, layout, { ...CONFIG, staticPlot: !this.pointedAt })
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

  click(event) {
    if (!this.pickable || !this.graph._fullLayout) return
    const frame = this.box.getBoundingClientRect()
    const [x, y] = [event.clientX - frame.left, event.clientY - frame.top]
    const distance = place => Math.max(Math.abs(place.x - x), Math.abs((place.y ?? y) - y))
    const places = this.places()
    const nearest = places.reduce((a, b) => (distance(b) < distance(a) ? b : a))
    const reach = this.figure.span ? (0.52 * frame.width) / this.figure.span[0] : Infinity
    if (distance(nearest) > reach) return
    this.position = places.indexOf(nearest)
    this.player.pick(nearest.id)
  }

  key(event) {
    const direction = DIRECTIONS[event.key]
    const chooses = event.key === "Enter" || event.key === " "
    if (!this.pickable || !this.graph._fullLayout || !(direction || chooses)) return
    event.preventDefault()
    const places = this.places()
    let here = places[this.position] ?? places[0]
    if (chooses) this.player.pick(here.id)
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
    if (!this.Plotly) loadPlotly(this.data.plotly).then(Plotly => { this.Plotly = Plotly; this.draw() })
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
      if (this.at === this.data.at && !this.echoes.length) return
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
    this.picks = [...this.picks.slice(-30), [window.cliffsidePicks, id]]
    this.component.setStateValue("picks", this.picks)
  }

  remove(pane) {
    pane.drawing?.then(() => this.Plotly.purge(pane.graph)) // Plotly fails if purged in mid-draw.
    pane.slot.remove()
  }

  destroy() {
    this.pause()
    this.observer.disconnect()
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
