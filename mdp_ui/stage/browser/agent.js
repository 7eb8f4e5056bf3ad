// The one agent of a game or an episode. It makes its latest move, and then stands where the
// figure's "agent" trace is.

import { along, between, disc, inPixels, phase } from "./tracks.js"

const MILLISECONDS = { walk: 300, slip: 650, fall: 1100, ride: 800, stall: 900 }
const [BODY, DARK, WARNING, TRAM] = ["#6d2fe0", "#16203a", "#e8590c", "#f6c453"]

const eased = share => share * share * (3 - 2 * share)

export class Agent {
  constructor(pane) {
    this.pane = pane
    const [track] = pane.figure.tracks
    this.duration = track?.points.length ? MILLISECONDS[track.meant && track.motion === "walk" ? "slip" : track.motion] : 0
  }

  measure(width) {
    const { data, tracks: [track], span } = this.pane.figure
    const { x: [x], y: [y], marker: { size } } = data.find(trace => trace.meta === "agent")
    const radius = (parseFloat(size) * (size.endsWith("u") ? width / span[0] : this.pane.look.em)) / 2
    // It may stand smaller than it walks, to keep clear of a number.
    this.rest = { at: this.pane.toPixels([x, y]), radius }
    this.radius = Math.max(radius, size.endsWith("u") ? Math.min((0.28 * width) / span[0], 2 * radius) : 0)
    this.track = track?.points.length ? inPixels(this.pane, track) : null
  }

  paint(brush, time) {
    const { track, rest, radius } = this
    const share = this.duration ? Math.min(time / this.duration, 1) : 1
    if (track?.meant) drawAim(brush, track.points[0], track.meant, radius)
    if (!track || share === 1) return drawAgent(brush, { ...rest, isShaken: ["fall", "stall"].includes(track?.motion) })

    if (track.motion === "stall") return drawTram(brush, track.points[0], radius, share)
    const way = eased(track.motion === "fall" ? phase(share, 0, 0.5) : share)
    const [at, ahead] = [along(track, way), track.meant ?? along(track, Math.min(way + 0.1, 1))]
    if (track.motion === "ride") return drawTram(brush, at, radius)
    const gaze = Math.atan2(ahead[1] - at[1], ahead[0] - at[0])
    if (track.motion === "fall" && share > 0.5) {
      const fallen = phase(share, 0.5, 1)
      return drawAgent(brush, { at: [at[0], at[1] + radius * fallen ** 2], radius: radius * (1 - fallen), tilt: 9 * fallen ** 2, isShaken: true })
    }
    const settled = track.motion === "fall" ? 0 : phase(share, 0.7, 1)
    const isSlipping = Boolean(track.meant) && way > 0.2
    const [size] = between([radius], [rest.radius], settled)
    drawAgent(brush, { at: between(at, rest.at, settled), radius: size, gaze, tilt: isSlipping ? 0.7 * Math.sin(10 * way) * (1 - way) : 0, isShaken: isSlipping })
  }
}

// Draw with the origin at this point, and lengths in radii.
function within(brush, [x, y], radius, tilt, draw) {
  brush.save()
  brush.translate(x, y)
  brush.scale(radius, radius)
  brush.rotate(tilt)
  Object.assign(brush, { lineCap: "round", lineJoin: "round" })
  draw()
  brush.restore()
}

function fill(brush, colour, trace) {
  brush.fillStyle = colour
  brush.beginPath()
  trace()
  brush.fill()
}

function stroke(brush, colour, width, path) {
  Object.assign(brush, { strokeStyle: colour, lineWidth: width })
  brush.stroke(new Path2D(path))
}

function drawAgent(brush, { at, radius, gaze, tilt = 0, isShaken }) {
  const [right, down] = gaze === undefined ? [0, 0] : [0.12 * Math.cos(gaze), 0.12 * Math.sin(gaze)]
  within(brush, at, radius, tilt, () => {
    fill(brush, "#fff", () => disc(brush, 0, 0, 1.08))
    fill(brush, BODY, () => disc(brush, 0, 0, 1))
    fill(brush, "#fff", () => [-0.36, 0.36].forEach(x => disc(brush, x + right, down - 0.18, 0.28)))
    fill(brush, DARK, () => [-0.36, 0.36].forEach(x => disc(brush, x + 2 * right, 2 * down - 0.18, 0.14)))
    if (isShaken) fill(brush, "#fff", () => disc(brush, 0, 0.48, 0.17))
    else stroke(brush, "#fff", 0.1, "M-.28 .38Q0 .62 .28 .38")
  })
}

// A broken arrow towards where the agent meant to go.
function drawAim(brush, from, to, radius) {
  within(brush, between(from, to, 0.5), radius, Math.atan2(to[1] - from[1], to[0] - from[0]), () =>
    stroke(brush, WARNING, 0.16, "M-.7 0H-.45M-.15 0H.1M.4 0H.7M.35-.35L.7 0L.35 .35"))
}

// With `stalled`, the share of its failure that has passed: it shudders, and smokes.
function drawTram(brush, [x, y], radius, stalled) {
  const shudder = stalled === undefined ? 0 : Math.sin(40 * stalled) * (1 - stalled)
  within(brush, [x + 0.25 * radius * shudder, y - 0.6 * radius], radius, 0.06 * shudder, () => {
    const ink = "#7a8394"
    stroke(brush, ink, 0.12, "M0-1L.5-1.35L0-1.7M-.4-1.7H.4")
    fill(brush, ink, () => [-1.2, 1.2].forEach(wheel => disc(brush, wheel, 0.9, 0.32)))
    fill(brush, TRAM, () => brush.roundRect(-2, -1, 4, 1.8, [0.5, 0.7, 0.2, 0.2]))
    fill(brush, DARK, () => [-1.7, -0.5, 0.7].forEach(left => brush.roundRect(left, -0.75, 1, 0.95, 0.15)))
    drawAgent(brush, { at: [1.2, -0.25], radius: 0.42, gaze: 0, isShaken: stalled !== undefined })
    if (stalled === undefined) return
    brush.globalAlpha = 0.7 * (1 - stalled)
    fill(brush, ink, () => [0, 1, 2].forEach(puff => disc(brush, -1.2 - 0.4 * puff * stalled, -1.2 - (0.6 + 0.7 * puff) * stalled, 0.2 + 0.2 * (puff + 1) * stalled)))
  })
}
