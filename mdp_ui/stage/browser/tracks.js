// Places along the tracks of tracks.py, in pixels.

export const between = (from, to, share) => from.map((at, i) => at + share * (to[i] - at))

// The part of a move that lies between two shares of it, from 0 to 1.
export const phase = (share, from, to) => Math.min(Math.max((share - from) / (to - from), 0), 1)

export function inPixels(pane, { points, motion, meant }) {
  const pixels = points.map(point => pane.toPixels(point))
  let total = 0
  const distances = pixels.map(([x, y], i) => (total += i && Math.hypot(x - pixels[i - 1][0], y - pixels[i - 1][1])))
  return { points: pixels, distances, motion, meant: meant && pane.toPixels(meant) }
}

// The point that lies this share of the way along.
export function along({ points, distances }, share) {
  const distance = share * distances.at(-1)
  const next = distances.findIndex(each => each > distance)
  if (next < 1) return points.at(-1)
  return between(points[next - 1], points[next], phase(distance, distances[next - 1], distances[next]))
}

export function disc(brush, x, y, radius) {
  brush.moveTo(x + radius, y)
  brush.arc(x, y, radius, 0, 2 * Math.PI)
}
