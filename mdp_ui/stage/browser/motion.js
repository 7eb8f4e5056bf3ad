// What moves over a Plotly picture: the agent, or a crowd. It is drawn on a canvas, with no
// redrawing of the figure and no word to the server.

import { Agent } from "./agent.js"
import { channel } from "./channel.js"
import { Crowd } from "./crowd.js"
import { assign, make, setMarkup } from "./markup.js"

// After a longer gap, as in a hidden tab, the motion goes on from where it was.
const LONGEST_FRAME_MS = 100
const calm = matchMedia("(prefers-reduced-motion: reduce)")
const crowds = new Set()

// Whether to "play" or "replay" from the beginning, to "skip" to the end, or do "none".
// The answer to a dial has no walks.
function changeOfCrowd(crowd, before, isAskedFor) {
  if (isAskedFor && crowd.walks.length) return "replay"
  if (crowd.isStill || !crowd.walks.length) return "skip"
  if (crowd.draw !== before?.draw) return "play"
  if (!before.walks.length) return "skip"
  return crowd.walks === before.walks ? "none" : "play"
}

function changeOfAgent({ turn }, before) {
  if (turn > before?.turn) return "play"
  return turn === before?.turn && !before?.crowd ? "none" : "skip"
}

export class Motion {
  // An Agent or a Crowd, and how far it has come, in milliseconds.
  actor = null
  time = Infinity
  isPlaying = false

  constructor(pane) {
    this.pane = pane
    this.canvas = make(pane.box, "canvas", { className: "motion", hidden: true, ariaHidden: "true" })
    this.piles = make(pane.slot, "div", { className: "piles", hidden: true })
  }

  get timeLeft() {
    return Math.max((this.actor?.duration ?? 0) - this.time, 0)
  }

  // Before the pane is measured, since the piles take room from it.
  prepare(figure) {
    const [before, { crowd }] = [this.figure, figure]
    this.figure = figure
    assign(this.piles, { hidden: !crowd?.piles })
    setMarkup(this.piles, crowd?.piles ?? "")
    const hasAgent = !crowd && figure.data.some(trace => trace.meta === "agent" && trace.x.length)
    this.stop()
    this.actor = crowd ? new Crowd(this.pane, this.piles) : hasAgent ? new Agent(this.pane) : null
    assign(this.canvas, { hidden: !this.actor })
    if (crowd) crowds.add(this)
    const change = crowd ? changeOfCrowd(crowd, before?.crowd, this.isAskedFor) : changeOfAgent(figure, before)
    if (change === "none") return
    this.isAskedFor = false
    this.isPlaying = change === "replay" || (change === "play" && !calm.matches)
    this.time = this.isPlaying ? 0 : Infinity
  }

  // Once Plotly has drawn the picture, and the rest of the stage is in place.
  show() {
    if (this.actor) {
      const [, , width, height] = this.pane.picture
      assign(this.canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) })
      this.actor.measure(width)
      this.paint()
      if (this.isPlaying) this.play()
    }
    labelButtons()
  }

  paint() {
    const brush = this.canvas.getContext("2d")
    brush.reset()
    brush.scale(devicePixelRatio, devicePixelRatio)
    this.actor.paint(brush, this.time)
  }

  play(last = performance.now()) {
    cancelAnimationFrame(this.request)
    this.isPlaying = true
    this.request = requestAnimationFrame(now => {
      this.time += Math.min(Math.max(now - last, 0), LONGEST_FRAME_MS)
      if (this.timeLeft) this.play(now)
      else this.pause()
      this.paint()
    })
  }

  pause() {
    cancelAnimationFrame(this.request)
    this.isPlaying = false
    labelButtons()
  }

  stop() {
    cancelAnimationFrame(this.request)
    crowds.delete(this)
  }
}

// A crowd that has had no turn on a phone's screen has not begun.
const inView = () => [...crowds].filter(motion => motion.actor.tracks && motion.canvas.checkVisibility())
const isOver = motion => !motion.timeLeft

function labelButtons() {
  const shown = inView()
  const label = shown.some(motion => motion.isPlaying) ? "Pause" : shown.every(isOver) ? "Replay" : "Go on"
  for (const button of document.querySelectorAll(".pause-crowd")) assign(button, { textContent: label, disabled: !shown.length })
}

addEventListener("click", ({ target }) => {
  if (!target.closest?.(".pause-crowd")) return
  const shown = inView()
  if (shown.some(motion => motion.isPlaying)) return shown.forEach(motion => motion.pause())
  if (shown.some(({ figure }) => !figure.crowd.walks.length)) {
    shown.forEach(motion => (motion.isAskedFor = true))
    return channel.send("rest")
  }
  if (shown.every(isOver)) shown.forEach(motion => (motion.time = 0))
  shown.forEach(motion => motion.play())
  labelButtons()
})

addEventListener("beforeprint", () => {
  for (const motion of inView()) {
    motion.time = Infinity
    motion.pause()
    motion.paint()
  }
})
