// What a reader takes away from the page: its figures, its tables, and a lesson's notes.

const FRAME_IN_NOTES = 2 // A film's first frame has next to nothing on it.
const IN_NOTES = ".pane, .heading, .say, .stages, .sheet, .figures, .facts, .source, .rules, .ask, .note, .stMarkdown"

const all = (selector, within = document) => [...within.querySelectorAll(selector)]
const panes = () => all(".stMain .pane").map(box => box.pane)

function cellText(cell) {
  const copy = cell.cloneNode(true)
  all("small, br", copy).forEach(part => part.before(" "))
  all("sub", copy).forEach(part => part.before("_"))
  return copy.textContent.replace(/\s+/g, " ").trim()
}

// For mdp_ui/frame/downloads.py, which offers them.
function onScreen() {
  const tables = all(".stMain .sheet table").filter(table => table.checkVisibility())
  return {
    figures: panes().map(pane => pane.heading.textContent || pane.alt),
    tables: tables.map(table => [...table.rows].map(row => [...row.cells].map(cellText))),
  }
}

async function saveFigure({ to, format }) {
  const image = await (await fetch(await panes()[to].onPaper(format))).blob()
  const href = URL.createObjectURL(image)
  Object.assign(document.createElement("a"), { href, download: `figure-${Number(to) + 1}.${format}` }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60000)
}

async function stepAsNotes() {
  await picturesDrawn(10000)
  await pause(50) // Formulas are typeset a moment later.
  const players = all(".player").map(each => each.parentElement.player).filter(player => player.data.places)
  players.forEach(player => player.show(FRAME_IN_NOTES))
  const section = document.createElement("section")
  section.appendChild(document.createElement("h2")).textContent = document.querySelector(".stMain h1").textContent
  const parts = all(`:is(.st-key-introduction, .st-key-stage, .st-key-theory) :is(${IN_NOTES}, h3, pre)`)
  const dials = all(".dial:has(input)").filter(dial => dial.matches(".main *") || dial.textContent.includes("Discount"))
  const settings = dials.map(dial => `${dial.firstChild.textContent} ${dial.querySelector("[type=text]").value}`)
  for (const { ariaLabel, value } of all(".st-key-toolbar .stSelectbox input")) settings.push(value.startsWith(ariaLabel) ? value : `${ariaLabel}: ${value}`)
  Object.assign(section.appendChild(document.createElement("p")), { className: "note", textContent: settings.join(" · ") })
  let pictures, figure, owner
  for (const part of parts.filter(part => part.textContent || part.pane)) {
    if (part.parentElement.closest(IN_NOTES) || part.closest("[hidden], h1") || part.matches(".heading")) continue
    if (!part.matches(".pane, .facts")) {
      section.append(part.cloneNode(true))
      pictures = null
      continue
    }
    pictures ??= section.appendChild(Object.assign(document.createElement("div"), { className: "pictures" }))
    const column = part.closest(".stColumn:has(.facts)") ?? part // A picture and its facts are one figure.
    if (column !== owner) [owner, figure] = [column, pictures.appendChild(document.createElement("figure"))]
    figure.append((part.pane?.heading ?? part).cloneNode(true))
    if (part.pane) await figure.appendChild(Object.assign(new Image(), { src: await part.pane.onPaper("svg"), alt: part.pane.alt })).decode()
  }
  all("p", section).filter(line => line.textContent.startsWith("Try it.")).forEach(line => line.remove())
  return section
}

// Only the open step is on the page, so each is opened in turn and copied.
async function printNotes() {
  const notes = Object.assign(document.createElement("article"), { className: "notes" })
  notes.appendChild(document.createElement("h1")).textContent = document.title
  const steps = all(".dots a").map(link => ({ ...link.dataset }))
  await tell("begin notes", {})
  try {
    notes.append(...all(".about p").map(part => part.cloneNode(true)))
    for (const step of steps.length ? steps : [null]) {
      if (step) await tell("open", step)
      notes.append(await stepAsNotes())
    }
  } finally {
    await tell("end notes", {})
  }
  const listings = all("h3 + pre", notes) // Neighbouring steps often show the same one.
  for (const listing of listings.filter((each, i) => each.textContent === listings[i - 1]?.textContent)) {
    listing.previousSibling.remove()
    listing.remove()
  }
  document.querySelector(".notes")?.remove()
  document.body.append(notes)
  addEventListener("afterprint", () => notes.remove(), { once: true })
  print()
}
