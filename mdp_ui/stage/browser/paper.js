// A pane's figure, for a download or for printing.

import { Plotly, readLook } from "./plotly.js"

const PAPER = { width: 720, height: 620, em: 16, smallest: 9, family: "Helvetica, Arial, sans-serif" }

// An image for white paper, whatever the theme and the size of the screen. Resolves to its URL.
export function onPaper(pane, format) {
  const look = { ...readLook("light"), ...PAPER }
  const [across, down] = pane.figure.span ?? [16, 10]
  const scale = Math.min(PAPER.width / across, PAPER.height / down)
  const [width, height] = [Math.round(scale * across), Math.round(scale * down)]
  const coloured = JSON.stringify(pane.plotted(look, width, height, pane.figure.data))
    .replace(/color:(var\(--\w+\))/g, (_, name) => `color:${look.colour(name)}`)
  const { data, layout } = JSON.parse(coloured)
  const [x, y] = pane.figure.marker ?? []
  if (Number.isFinite(y)) data.push({ x: [x], y: [y], mode: "markers", marker: { size: 14, color: "#6d2fe0" }, showlegend: false, cliponaxis: false })
  const key = pane.figure.key ?? []
  const room = 1.4 * look.em * key.length
  Object.assign(layout, { paper_bgcolor: "white", margin: { ...layout.margin, t: layout.margin.t + room } })
  layout.annotations = [{ text: key.join("<br>"), xref: "paper", yref: "paper", x: 0, y: 1, yanchor: "bottom", align: "left", showarrow: false }]
  return Plotly.toImage({ data, layout }, { format, width, height: height + room, scale: format === "png" ? 3 : 1 })
}
