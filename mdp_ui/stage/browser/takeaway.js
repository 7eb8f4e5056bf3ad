// What a reader takes away from the page: its figures, its tables, and a lesson's notes.

import { channel } from "./channel.js"
import { make } from "./markup.js"
import { onPaper } from "./paper.js"
import { Plotly } from "./plotly.js"
import { caughtUp } from "./status.js"
import { isLoading, PROSE } from "./streamlit.js"

const IN_NOTES = `.pane, .piles, .heading, .say, .stages, .sheet, .figures, .facts, .rules, .note, .html > p, ${PROSE}`
const PATIENCE_MS = 10000

let isGathering = false

const pause = ms => new Promise(resolve => setTimeout(resolve, ms))
const all = (selector, within = document) => [...within.querySelectorAll(selector)]
const panes = () => all(".pane").map(box => box.pane)

function cellText(cell) {
  const copy = cell.cloneNode(true)
  all("small, br", copy).forEach(part => part.before(" "))
  all("sub", copy).forEach(part => part.before("_"))
  return copy.textContent.replace(/\s+/g, " ").trim()
}

// The words above a picture: its own, or those of the column that it stands in.
const headingOf = pane => cellText(pane.box.closest(".box.scenario")?.querySelector(".facts") ?? pane.heading)

// For layout/downloads.py, which offers them.
export function onScreen() {
  const tables = all(".region .sheet table").filter(table => table.checkVisibility())
  return {
    figures: panes().map(pane => headingOf(pane) || pane.alt),
    tables: tables.map(table => [...table.rows].map(row => [...row.cells].map(cellText))),
  }
}

export async function saveFigure({ to, name, format }) {
  const pane = panes()[to]
  const image = await (await fetch(await onPaper(pane, format, headingOf(pane)))).blob()
  const href = URL.createObjectURL(image)
  make(null, "a", { href, download: `${name}.${format}` }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60000)
}

function tell(detail) {
  channel.send("do", detail)
  return caughtUp()
}

async function stepAsNotes() {
  const end = Date.now() + PATIENCE_MS
  do await pause(50) // Formulas are typeset a moment later.
  while ((!Plotly || isLoading()) && Date.now() < end)
  const section = make(null, "section")
  make(section, "h2", { textContent: document.querySelector("h1").textContent })
  const parts = all(`:is(.st-key-introduction, .st-key-step, .st-key-below) :is(${IN_NOTES}, h3, pre):not(.st-key-closing *)`)
  const dials = all(".dial:not(.on-phone *)").filter(dial => dial.querySelector("input") && (dial.matches(".main *") || dial.textContent.includes("Discount")))
  const settings = dials.map(dial => `${dial.firstChild.textContent} ${dial.querySelector("[type=text]").value}`)
  for (const { ariaLabel, selectedOptions: [{ text }] } of all(".toolbar select")) settings.push(text.startsWith(ariaLabel) ? text : `${ariaLabel}: ${text}`)
  settings.push(...all(".controls:not([hidden]) .position").map(frame => frame.textContent))
  make(section, "p", { className: "note", textContent: settings.join(" · ") })
  let pictures, figure, owner
  for (const part of parts.filter(each => each.textContent || each.pane)) {
    if (part.parentElement.closest(IN_NOTES) || part.closest("[hidden], h1") || part.matches(".heading")) continue
    if (!part.matches(".pane, .piles, .facts")) {
      section.append(part.cloneNode(true))
      pictures = null
      continue
    }
    pictures ??= make(section, "div", { className: "pictures" })
    const column = part.closest(".box.scenario") ?? part.closest(".slot") ?? part // A picture and its facts are one figure.
    if (column !== owner) [owner, figure] = [column, make(pictures, "figure")]
    figure.append((part.pane?.heading ?? part).cloneNode(true))
    if (part.pane) await make(figure, "img", { src: await onPaper(part.pane, "svg"), alt: part.pane.alt }).decode()
  }
  all("p", section).filter(line => line.textContent.startsWith("Try it.")).forEach(line => line.remove())
  return section
}

// Only the open step is on the page, so each is opened in turn and copied.
export async function printNotes() {
  if (isGathering) return
  isGathering = true
  const notes = make(null, "article", { className: "notes" })
  make(notes, "h1", { textContent: document.title })
  const steps = all(".dots a").map(link => ({ ...link.dataset }))
  let story
  await tell({ do: "begin notes" })
  try {
    for (const step of steps.length ? steps : [null]) {
      if (step) await tell(step)
      const section = await stepAsNotes()
      // A step may have a world of its own.
      const about = all(".about p")
      if (about[0]?.textContent !== story) section.firstChild.after(...about.map(part => part.cloneNode(true)))
      story = about[0]?.textContent
      notes.append(section)
    }
  } finally {
    await tell({ do: "end notes" })
    isGathering = false
  }
  const listings = all("h3 + pre", notes) // Neighbouring steps often show the same one.
  for (const listing of listings.filter((each, i) => each.textContent === listings[i - 1]?.textContent)) {
    listing.previousSibling.remove()
    listing.remove()
  }
  document.querySelector(".notes")?.remove()
  document.body.prepend(notes) // The style sheet prints nothing that follows them.
  addEventListener("afterprint", () => notes.remove(), { once: true })
  print()
}
