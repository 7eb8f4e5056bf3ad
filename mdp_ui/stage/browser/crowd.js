// A crowd of crowd.py: each walker follows its tracks, and then flies to its place in a pile.

import { assign } from "./markup.js"
import { along, disc, inPixels, phase } from "./tracks.js"

// In milliseconds: until the last walker sets out, a typical walk at most, and a move at most.
const SETTING_OUT = 3000
const TYPICAL_WALK = 5000
const SLOWEST_MOVE = 420
const FALL = 450
const FLIGHT = 500
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))

export class Crowd {
  constructor(pane, piles) {
    const { crowd, tracks } = pane.figure
    Object.assign(this, { pane, piles })
    const lengths = crowd.walks.map(walk => walk.length).sort((a, b) => a - b)
    const pace = Math.min(SLOWEST_MOVE, TYPICAL_WALK / (lengths[lengths.length >> 1] || 1))
    this.walkers = crowd.ends.map((pile, i) => {
      const walk = crowd.walks[i] ?? []
      // Each keeps to one spot of a sunflower's pattern, so that none hides another.
      const [radius, angle] = [Math.sqrt((((i * 37) % 100) + 0.5) / 100), i * GOLDEN_ANGLE]
      // Stragglers hurry, so that nobody waits for them.
      const walking = Math.min(walk.length * pace, 1.6 * TYPICAL_WALK)
      const start = (SETTING_OUT * i) / crowd.ends.length
      const end = start + walking + (tracks[walk.at(-1)]?.motion === "fall" ? FALL : 0)
      return { walk, start, walking, end, pile, spot: [radius * Math.cos(angle), radius * Math.sin(angle)] }
    })
    this.duration = Math.max(0, ...this.walkers.map(({ end }) => end + 1))
  }

  measure(width) {
    const { span, lines, crowd, tracks } = this.pane.figure
    const unit = width / (span?.[0] ?? 10)
    this.tracks = tracks.map(track => inPixels(this.pane, track))
    this.radius = Math.min(Math.max((lines ? 0.05 : 0.075) * unit, 3), 7)
    // On a graph they keep close to the links and out of the states, where the words are.
    this.spread = Math.min((lines ? 0.05 : 0.25) * unit, 24)
    this.clearance = lines ? 0.4 * unit : 0

    if (!crowd.piles) this.piles = document.querySelector(".piles.apart")
    this.piles.toggleAttribute("data-is-bound", true)
    this.heaps = [...this.piles.querySelectorAll(".heap")]
    const free = this.heaps.map(heap => [...heap.children].values())
    for (const walker of this.walkers.toSorted((a, b) => a.end - b.end)) walker.dot = free[walker.pile].next().value
  }

  // Where a walker is, and its size. Null if the picture doesn't show its move.
  pose({ walk, start, walking, spot }, time) {
    const moves = phase(time, start, start + walking) * walk.length
    const number = Math.min(Math.floor(moves), walk.length - 1)
    const track = this.tracks[walk[number]]
    if (!track?.points.length) return null
    const [x, y] = along(track, moves - number)
    const fromState = Math.min(moves - number, number + 1 - moves) * track.distances.at(-1)
    let fallen = 0
    if (track.motion === "fall") fallen = number === walk.length - 1 ? phase(time, start + walking, start + walking + FALL) : phase(moves - number, 0.5, 1)
    return {
      x: x + this.spread * spot[0],
      y: y + this.spread * (spot[1] + 1.2 * fallen ** 2),
      radius: fromState < this.clearance ? 0 : this.radius * (1 - 0.6 * fallen),
      isAstray: Boolean(track.meant) || ["fall", "stall"].includes(track.motion),
    }
  }

  paint(brush, time) {
    const poses = this.walkers.filter(({ start, end }) => start <= time && time < end).map(walker => this.pose(walker, time))
    Object.assign(brush, { strokeStyle: "#fff", lineWidth: 1.2 })
    for (const { x, y, radius, isAstray } of poses.filter(Boolean)) {
      brush.fillStyle = isAstray ? "#e8590c" : "#6d2fe0"
      brush.beginPath()
      disc(brush, x, y, radius)
      brush.fill()
      brush.stroke()
    }
    this.tally(time)
  }

  // Show the dots of those who have arrived, and count them.
  tally(time) {
    const changed = this.walkers.filter(({ dot, end }) => dot.classList.contains("away") !== time < end)
    for (const walker of changed.filter(({ end }) => end <= time && time < end + FLIGHT)) this.fly(walker)
    for (const { dot } of changed) dot.classList.toggle("away")
    this.piles.toggleAttribute("data-is-filling", time < this.duration)
    for (const heap of changed.length ? this.heaps : []) {
      const count = heap.parentElement.querySelector(".count")
      if (count) assign(count, { textContent: String(heap.querySelectorAll(":not(.away)").length) })
    }
  }

  fly(walker) {
    const from = this.pose(walker, walker.end)
    if (!from) return
    const [box, dot] = [this.pane.box, walker.dot].map(element => element.getBoundingClientRect())
    const way = `${box.x + from.x - dot.x - dot.width / 2}px ${box.y + from.y - dot.y - dot.height / 2}px`
    walker.dot.animate({ translate: [way, "0 0"] }, { duration: FLIGHT, easing: "ease-in-out" })
  }
}
