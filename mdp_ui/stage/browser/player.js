// Pictures (pictures.py): a frame of figures with its words, and the controls of its film.

import { channel } from "./channel.js"
import { fitStage } from "./fit.js"
import { assign, make, setMarkup, showMarkedRows } from "./markup.js"
import { Pane } from "./pane.js"
import { patched } from "./patches.js"
import { Plotly, readLook } from "./plotly.js"
import { Turns } from "./turns.js"

const FRAME_MS = 380
// Long films speed up once their first frames have shown the idea.
const SLOW_FRAMES = 12
const PRINTED_PX = 400
const ICONS = {
  back: "M6 5h2.5v14H6zM19 5v14l-10-7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M15.500 5H18v14h-2.500zM5 5v14l10-7z",
}

export const players = new Set()

export function drawPictures(scheme = "") {
  if (!scheme) fitStage()
  if (!Plotly || !players.size) return
  const look = readLook(scheme)
  const panes = [...players].flatMap(player => player.panes)
  // All in one layout. On paper, a picture that waits for its turn is shown too.
  const unseen = ({ span: [across, down] = [4, 3] }) => (scheme ? [PRINTED_PX, (PRINTED_PX * down) / across] : [0, 0])
  const sizes = panes.map(({ box, figure }) => (box.clientWidth ? [box.clientWidth, box.clientHeight] : unseen(figure)))
  panes.forEach((pane, i) => pane.draw(look, ...sizes[i]))
}

const resizes = new ResizeObserver(() => drawPictures())

function setIcon(button, icon, label) {
  if (button.title === label) return
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`
  button.title = button.ariaLabel = label
}

// What stands in a row besides its first figure, which decides how fit.css divides it.
function contents({ figures, aside }) {
  if (aside) return "working"
  if (figures.length === 1) return ""
  if (figures.every(figure => figure.span && figure.crowd)) return "crowds"
  return figures.every(figure => figure.span) ? "pair" : "chart"
}

const turn = ({ slot, heading, alt }) => ({ element: slot, name: heading.innerHTML || make(null, "p", { textContent: alt }).innerHTML })

export class Player {
  element = make(null, "div")
  turns = new Turns()
  row = make(this.element, "div", { className: "panes" })
  aside = make(this.row, "div", { className: "aside" })
  controls = make(this.element, "div", { className: "controls" })
  caption = make(this.element, "p", { className: "say", ariaLive: "polite" })
  panes = []
  // The position in view, and all the frames while the film plays.
  index = 0
  frames = null
  isPlaying = false

  constructor() {
    const button = (icon, label, onclick) => {
      const element = make(this.controls, "button", { className: icon, onclick })
      setIcon(element, icon, label)
      return element
    }
    button("back", "Step back", () => this.seek(this.index - 1, true))
    this.playButton = button("play", "Play", () => (this.isPlaying ? this.pause() : this.askForFilm()))
    button("forward", "Step forward", () => this.seek(this.index + 1, true))
    this.slider = make(this.controls, "input", { type: "range", min: 0, ariaLabel: "Position", onchange: () => channel.letGo() })
    this.slider.oninput = () => this.seek(Number(this.slider.value), false)
    this.label = make(this.controls, "span", { className: "position" })
    this.element.prepend(this.turns.element)
    players.add(this)
  }

  update({ frame, position }) {
    const name = position?.name
    assign(this.controls, { hidden: !name })
    if (name) assign(this.slider, { hidden: position.hides_length, max: String(position.places.length - 1) })
    const isAhead = name && channel.awaits(name)
    if (this.frames && (this.isPlaying || isAhead)) return
    if (!isAhead) this.index = position?.places.indexOf(position.at) ?? 0
    this.frames = null
    this.show(frame)
  }

  show(frame) {
    const { figures, headings, label } = frame
    while (this.panes.length < figures.length) {
      this.panes.push(new Pane(this.row, id => channel.use(this.part.name, id), drawPictures))
      resizes.observe(this.panes.at(-1).box)
    }
    this.removePanes(figures.length)
    this.panes.forEach((pane, i) => pane.prepare(figures[i], this.part.alts[i], headings[i], this.part.is_pickable))
    for (const name of ["aside", "caption"]) {
      assign(this[name], { hidden: !frame[name] })
      setMarkup(this[name], frame[name])
    }
    this.turns.update(this.panes.map(turn), figures[0].isMinor ? 1 : 0)
    assign(this.row.dataset, { holds: contents(frame) })
    assign(this.slider, { value: String(this.index), ariaValueText: label })
    assign(this.label, { textContent: label })
  }

  showFrameAt(index) {
    this.index = index
    this.show(this.frames[index])
    drawPictures()
    showMarkedRows(this.element)
  }

  seek(wanted, isLetGo) {
    const { name, places } = this.part.position
    this.stop()
    this.index = Math.max(0, Math.min(wanted, places.length - 1))
    if (this.frames) this.showFrameAt(this.index)
    channel.turn(name, this.index ? places[this.index] : null, isLetGo)
  }

  askForFilm() {
    channel.send("play")
    this.setPlaying(true)
  }

  // Each frame is a patch on the one before.
  takeFilm(patches, isReplay) {
    if (!this.part.position || !(isReplay || this.isPlaying)) return
    this.frames = []
    for (const patch of patches) this.frames.push(patched(this.frames.at(-1), patch))
    this.setPlaying(true)
    this.playFrom(isReplay ? 0 : (this.index + 1) % this.frames.length)
  }

  playFrom(index) {
    clearTimeout(this.timer)
    this.showFrameAt(index)
    if (index === this.frames.length - 1) return this.pause()
    const wait = Math.max(index < SLOW_FRAMES ? FRAME_MS : FRAME_MS / 3, this.panes[0].motion.timeLeft)
    this.timer = setTimeout(() => this.playFrom(index + 1), wait)
  }

  // A film stays where it is, and Python is told. A game's goes to its end.
  pause() {
    if (!this.isPlaying) return
    this.stop()
    if (!this.frames) return
    if (this.part.position?.name) this.seek(this.index, true)
    else this.showFrameAt(this.frames.length - 1)
  }

  stop() {
    clearTimeout(this.timer)
    this.setPlaying(false)
  }

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying
    setIcon(this.playButton, ...(isPlaying ? ["pause", "Pause"] : ["play", "Play"]))
    // The outcome of a game is kept out of sight until its film has ended.
    document.body.classList.toggle("playing", isPlaying)
  }

  removePanes(kept) {
    for (const pane of this.panes.splice(kept)) {
      resizes.unobserve(pane.box)
      pane.remove()
    }
  }

  destroy() {
    this.stop()
    this.removePanes(0)
    players.delete(this)
  }
}
