// Plotly itself, which the app serves, and the theme's colours and sizes as Plotly needs them.

import { make } from "./markup.js"
import { appendToPage } from "./streamlit.js"

const SMALLEST_TEXT_PX = 10

export let Plotly = null

// The address changes with the file, so any copy that the browser has will do, however old.
export async function loadPlotly(address, cache = "force-cache") {
  const { body } = await fetch(address, { cache })
  const text = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).blob()
  const src = URL.createObjectURL(new Blob([text], { type: "text/javascript" }))
  await new Promise((onload, onerror) => make(document.head, "script", { src, onload, onerror }))
  URL.revokeObjectURL(src)
  Plotly = window.Plotly
}

// Its colour has a transition, which ends whenever the theme has changed.
export const probe = make(null, "span", { className: "probe" })
const swatch = make(probe, "span")
const looks = new Map()
appendToPage(probe)

// In this colour scheme or, with none, in the page's. The same object for as long as it holds.
export function readLook(scheme = "") {
  const { color, fontSize, fontFamily, minWidth } = getComputedStyle(probe)
  const key = [scheme, color, fontSize, minWidth].join()
  if (!looks.has(key)) {
    const known = {}
    const colour = name => {
      if (!known[name]) Object.assign(swatch.style, { color: name, colorScheme: scheme })
      return (known[name] ??= getComputedStyle(swatch).color)
    }
    looks.set(key, { colour, smallest: parseFloat(minWidth) || SMALLEST_TEXT_PX, em: parseFloat(fontSize), family: fontFamily })
  }
  return looks.get(key)
}
