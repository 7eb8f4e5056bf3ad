// The browser's half of mdp_ui/plot.py: shows a frame of figures, and plays films of them.

const FRAME_MS = 380
const SEEK_DELAY_MS = 200
const SMALLEST_TEXT_PX = 10
const ARROWS = { ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left" }
const TAKES_ARROWS = "input, textarea, [role=slider], [role=radio], [role=menu], [role=application], [role=dialog]"
const ICONS = {
  back: "M6 5h2.5v14H6zM19 5v14l-10-7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M15.500 5H18v14h-2.500zM5 5v14l10-7z",
}

async function fetchPlotly(address, cache) {
  const { body } = await fetch(address, { cache })
  const text = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).blob()
  const src = URL.createObjectURL(new Blob([text], { type: "text/javascript" }))
  await new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })))
  URL.revokeObjectURL(src)
  return window.Plotly
}

// The address changes with the file, so any copy that the browser has will do, however old.
function loadPlotly(address) {
  window.cliffsidePlotly ??= fetchPlotly(address, window.cliffsidePlotly === null ? "reload" : "force-cache")
    .catch(error => {
      window.cliffsidePlotly = null
      throw error
    })
  return window.cliffsidePlotly
}

const icon = name => `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`

class Player {
  constructor(parent) {
    this.root = add(parent, "div", "player")
    this.stage = add(this.root, "div", "stage")
    this.aside = add(this.stage, "div", "aside")
    this.controls = add(this.root, "div", "controls")
    this.caption = add(this.root, "p", "say", { "aria-live": "polite" })
    this.working = add(this.root, "div", "working")
    this.failure = add(this.root, "p", "say problem brief", { role: "alert", hidden: "" })
    this.probe = add(this.root, "span", "probe")
    Object.assign(this, { panes: [], echoes: [], waiting: [] })

    const button = (name, label, action) => {
      const element = add(this.controls, "button", name, { "aria-label": label, title: label })
      element.innerHTML = icon(name)
      element.onclick = () => this.whenWhole(action)
      return element
    }
    button("back", "Step back", () => this.jump(this.index - 1))
    this.playButton = button("play", "Play", () => (this.timer ? this.jump(this.index) : this.play()))
    button("forward", "Step forward", () => this.jump(this.index + 1))
    this.slider = add(this.controls, "input", "", { type: "range", min: 0, "aria-label": "Position" })
    this.slider.oninput = () => this.whenWhole(this.jump.bind(this, Number(this.slider.value)))
    this.label = add(this.controls, "span", "position")

    this.listening = new AbortController()
    const { signal } = this.listening
    addEventListener("keydown", event => this.arrow(event), { signal })
    addEventListener("beforeprint", () => this.redraw("light"), { signal })
    addEventListener("afterprint", () => this.redraw(""), { signal })
    // A control that was only clicked or dragged must not keep the arrow keys from the game.
    addEventListener("pointerup", () => setTimeout(() => {
      const control = document.activeElement
      if (this.data.takesArrows && control.matches("[type=range], [role=slider], [role=radio], [type=checkbox]")) control.blur()
    }), { signal, capture: true })
    this.observer = new ResizeObserver(() => this.draw())
  }

  update(component) {
    const before = this.data
    this.component = component
    this.data = JSON.parse(new TextDecoder().decode(component.data))
    const { frames, places, at, autoplay, spare } = this.data
    // While a dial is moved, Python sends only the frame in view.
    this.isWhole = !places || places.length === frames.length
    if (!this.isWhole && this.timer) this.pause()
    // Python repeats each position that we report. Follow it only when it has moved by itself.
    const echo = this.echoes.indexOf(at)
    if (echo >= 0) this.echoes.splice(0, echo + 1)
    else if (at !== before?.at) {
      this.at = at
      this.echoes = []
    }
    const gaps = frames.map(frame => Math.abs(frame.at - this.at))
    this.root.style.setProperty("--spare", `${spare + (places ? 2.6 : 0)}rem`)
    this.controls.hidden = !places
    this.slider.hidden = this.data.hidesLength
    this.slider.max = (places ?? frames).length - 1
    this.look = null
    this.show(gaps.indexOf(Math.min(...gaps)))
    if (autoplay && autoplay !== before?.autoplay) this.play(0)
    else if (!autoplay && before?.autoplay) this.pause()
    if (!this.Plotly) this.load()
    if (this.isWhole) this.waiting.splice(0).forEach(action => action())
  }

  whenWhole(action) {
    if (this.isWhole) action()
    else this.waiting.push(action)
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
      this.panes[i].prepare(whole, alts[i], frame.headings[i], this.data)
    })
    for (const part of ["aside", "working", "caption"]) {
      this[part].hidden = !frame[part]
      if (this[part].source !== frame[part]) this[part].innerHTML = this[part].source = frame[part] // Python has escaped every name in it.
    }
    const row = this.root.querySelector(".marked")
    if (row) row.closest(".sheet").scrollTop = row.offsetTop - row.closest(".sheet").clientHeight / 2
    // style.css keeps the outcome of a game out of sight until its film has ended.
    this.root.classList.toggle("ended", Boolean(this.data.autoplay) && this.index === frames.length - 1)
    this.slider.value = this.data.places?.indexOf(frame.at) ?? 0
    this.slider.setAttribute("aria-valuetext", frame.label)
    this.label.textContent = frame.label
    this.stale = true
    this.draw()
  }

  draw() {
    const size = this.panes.map(({ box }) => [box.clientWidth, box.clientHeight]).join()
    if (!this.Plotly || (!this.stale && size === this.size)) return
    if (size !== this.size) this.look = null
    Object.assign(this, { size, stale: false })
    this.look ??= this.readLook()
    this.panes.forEach(pane => pane.draw(this.Plotly, this.look))
    if (!this.root.dataset.drawn) document.querySelector(".afterimage")?.remove()
    this.root.dataset.drawn = Number(this.root.dataset.drawn ?? 0) + 1
  }

  redraw(scheme) {
    Object.assign(this, { look: this.readLook(scheme), stale: true })
    this.draw()
  }

  // The colours of this scheme or, with none, of the page's.
  readLook(scheme = "") {
    const style = getComputedStyle(this.probe)
    const known = {}
    const colour = name => (known[name] ??= (Object.assign(this.probe.style, { color: name, colorScheme: scheme }), style.color))
    const smallest = parseFloat(style.minWidth) || SMALLEST_TEXT_PX
    const signature = [colour("var(--ink)"), style.fontSize]
    return { colour, smallest, signature, em: parseFloat(style.fontSize), family: style.fontFamily }
  }

  jump(index) {
    this.pause()
    this.show(index)
    this.at = this.data.frames[this.index].at
    this.seekTimer = setTimeout(() => this.rest(), SEEK_DELAY_MS)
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

  // Stop where it is. Returns whether Python had yet to be told of that place.
  rest() {
    if (!this.data.places) return false // A game's film plays on.
    this.pause()
    if (this.at === this.data.at && !this.echoes.length) return false
    if (this.echoes.at(-1) === this.at) return true
    this.echoes.push(this.at)
    report(this.component, this.data.visit, "seek", this.at)
    return true
  }

  pick(id) {
    report(this.component, this.data.visit, "pick", id)
  }

  remove(pane) {
    pane.drawing?.then(() => this.Plotly.purge(pane.graph)) // Plotly fails if purged in mid-draw.
    this.observer.unobserve(pane.box)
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
