// The browser's address and history follow Python's copy, and Back tells Python.

import { channel } from "./channel.js"
import { writeAddress } from "./streamlit.js"

// Streamlit's own parameters, which Python never sees.
const EMBEDDING = ["embed", "embed_options"]
// While a dial is dragged. Safari allows a hundred changes of address in half a minute.
const BETWEEN_WRITES_MS = 400

let written = { at: -Infinity, moves: 0 }
let unwritten = null

function write(address, isNewEntry) {
  const url = new URL(address, location.href)
  for (const [name, value] of new URLSearchParams(location.search)) if (EMBEDDING.includes(name)) url.searchParams.append(name, value)
  const href = url.href.replace(/\?$/, "")
  if (href !== location.href) writeAddress(href, isNewEntry)
}

export function followAddress() {
  if (channel.awaits("address")) return
  const { address, moves } = channel.shown
  const [isNewEntry, now] = [moves > written.moves, performance.now()]
  if (isNewEntry && unwritten) write(unwritten, false)
  unwritten = channel.reply.is_draft && !isNewEntry && now < written.at + BETWEEN_WRITES_MS ? address : null
  if (unwritten) return
  write(address, isNewEntry)
  written = { at: now, moves }
}

// Caught on the way down, so that the event travels with the request that Streamlit then makes.
addEventListener("popstate", event => {
  if (event.isOurs) return
  const query = new URLSearchParams(location.search)
  EMBEDDING.forEach(name => query.delete(name))
  unwritten = null
  channel.send("address", { page: location.pathname.split("/").at(-1), query: String(query) })
}, true)
