// A pane's figure, for a download or for printing.

import { make } from "./markup.js"
import { Plotly, readLook } from "./plotly.js"

const PAPER = { width: 720, height: 620, em: 16, smallest: 9, family: "Helvetica, Arial, sans-serif" }
const SVG_URL = "data:image/svg+xml,"

// The start and the end of each stretch of equal items.
function runs(items) {
  const starts = [...items.keys()].filter(i => items[i] !== items[i - 1])
  return starts.map((start, i) => [start, starts[i + 1] ?? items.length])
}

// The rectangles that an SVG <image> is made of, as an outline for each colour.
async function rectanglesOf(element) {
  const image = make(null, "img", { src: element.href.baseVal })
  await image.decode()
  const { width, height } = image
  const canvas = new OffscreenCanvas(width, height).getContext("2d")
  canvas.drawImage(image, 0, 0)
  const { data } = canvas.getImageData(0, 0, width, height)
  const rows = Array.from({ length: height }, (_, row) => new Uint32Array(data.buffer, 4 * row * width, width))
  const x = column => (element.x.baseVal.value + (column / width) * element.width.baseVal.value).toFixed(2)
  const y = row => (element.y.baseVal.value + (row / height) * element.height.baseVal.value).toFixed(2)
  const outlines = {}
  for (const [top, bottom] of runs(rows.map(String))) {
    for (const [left, right] of runs(rows[top])) {
      const [red, green, blue, isPainted] = data.subarray(4 * (top * width + left))
      if (isPainted) (outlines[`rgb(${red},${green},${blue})`] ??= []).push(`M${x(left)},${y(top)}H${x(right)}V${y(bottom)}H${x(left)}Z`)
    }
  }
  return Object.entries(outlines)
}

// Plotly draws a heatmap as an image with a pixel for each cell, which most programs would blur.
async function traceImages(svg) {
  for (const image of svg.querySelectorAll("image")) {
    for (const [fill, outlines] of await rectanglesOf(image)) {
      const path = svg.createElementNS(image.namespaceURI, "path")
      for (const pair of Object.entries({ d: outlines.join(""), fill, "shape-rendering": "crispEdges" })) path.setAttribute(...pair)
      image.before(path)
    }
    image.remove()
  }
}

// LibreOffice ignores the `dy` of a line of text, and applies a group's opacity again at each level.
function mendForLibreOffice(svg) {
  for (const line of svg.querySelectorAll("tspan.line")) {
    const down = parseFloat(line.getAttribute("dy")) * parseFloat(line.closest("text").style.fontSize)
    line.setAttribute("y", Number(line.getAttribute("y")) + down)
    line.removeAttribute("dy")
  }
  for (const group of svg.querySelectorAll("g[style*=opacity]")) {
    for (const { style } of group.querySelectorAll("path, rect, text")) style.opacity = (style.opacity || 1) * (group.style.opacity || 1)
    group.style.removeProperty("opacity")
  }
}

// Plotly's SVG, in a form that other programs draw as a browser does.
async function portable(url) {
  const svg = new DOMParser().parseFromString(decodeURIComponent(url.slice(SVG_URL.length)), "image/svg+xml")
  await traceImages(svg)
  mendForLibreOffice(svg)
  return SVG_URL + encodeURIComponent(new XMLSerializer().serializeToString(svg))
}

// Plain text as bold lines for Plotly, which reads tags.
function headingLines(text, width) {
  const letters = Math.floor(width / (0.6 * PAPER.em))
  const lines = text.match(new RegExp(`\\S.{0,${letters - 1}}(?= |$)|\\S{${letters}}`, "gu")) ?? []
  return lines.map(line => `<b>${make(null, "p", { textContent: line }).innerHTML}</b>`)
}

// An image for white paper, whatever the theme and the size of the screen. Resolves to its URL.
export async function onPaper(pane, format, heading = "") {
  const look = { ...readLook("light"), ...PAPER }
  const [across, down] = pane.figure.span ?? [16, 10]
  const scale = Math.min(PAPER.width / across, PAPER.height / down)
  const [width, height] = [Math.round(scale * across), Math.round(scale * down)]
  const coloured = JSON.stringify(pane.plotted(look, width, height, pane.figure.data))
    .replace(/color:(var\(--\w+\))/g, (_, name) => `color:${look.colour(name)}`)
  const { data, layout } = JSON.parse(coloured)
  const [x, y] = pane.figure.marker ?? []
  if (Number.isFinite(y)) data.push({ x: [x], y: [y], mode: "markers", marker: { size: 14, color: "#6d2fe0" }, showlegend: false, cliponaxis: false })
  const above = [...headingLines(heading, width), ...(pane.figure.key ?? [])]
  const room = above.length && Math.round((1.3 * above.length + 0.7) * look.em)
  const { l: left, t: top } = layout.margin
  const place = { xref: "paper", yref: "paper", x: 0, y: 1, xanchor: "left", yanchor: "bottom", xshift: 4 - left, yshift: top + 4 }
  layout.annotations = [...(layout.annotations ?? []), { text: above.join("<br>"), align: "left", showarrow: false, ...place }]
  Object.assign(layout, { paper_bgcolor: "white", margin: { ...layout.margin, t: top + room } })
  const url = await Plotly.toImage({ data, layout }, { format, width, height: height + room, scale: format === "png" ? 3 : 1 })
  return format === "svg" ? portable(url) : url
}
