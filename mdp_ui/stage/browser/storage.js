// The browser's half of session/storage.py. One IndexedDB store holds the "record", and each
// text that the record names. A stamp tells records apart; "" stands for none.

import { channel } from "./channel.js"

const STORE = "work"
// `written` is the stamp that the transaction under way has stored, and `checked` what was last acted on.
const tab = { written: null, checked: null }
const otherTabs = new BroadcastChannel(STORE)
let queue = Promise.resolve()
let queued = 0

export const isStoring = () => queued > 0

const result = request => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result)
  request.onerror = request.onabort = () => reject(request.error)
})

function open() {
  const request = indexedDB.open("cliffside", 1)
  request.onupgradeneeded = () => request.result.createObjectStore(STORE)
  return result(request)
}

// Runs within one transaction, so that no other tab can write in between. Returns news for Python.
async function reconcile(store, data) {
  const stored = await result(store.get("record"))
  const stamp = stored ? String(stored.stamp) : ""
  // The stamp of the last record that this visit and the browser both held.
  const agreed = tab.visit === data.visit ? tab.agreed : ""
  const isKnown = stamp === agreed || stamp === data.stamp || (stamp === data.read && tab.read !== data.read)
  if (isKnown) Object.assign(tab, { visit: data.visit, agreed: stamp, read: data.read })
  if (!isKnown || (data.isWaiting && !stored)) {
    const names = stored?.names ?? []
    const texts = await Promise.all(names.map(async name => [name, await result(store.get(name))]))
    return { kind: "found", stamp, agreed, listing: stored?.listing, texts: Object.fromEntries(texts.filter(text => text[1])) }
  }
  if (data.stamp === null || data.stamp === stamp || data.stamp === tab.refused) return
  if (data.stamp === "") {
    tab.written = ""
    return void store.clear()
  }
  if (!data.record) return { kind: "lacking" }
  const { listing, names, texts } = data.record
  const held = await result(store.getAllKeys())
  if (names.some(name => !(name in texts) && !held.includes(name))) return { kind: "lacking" }
  held.filter(name => !names.includes(name)).forEach(name => store.delete(name))
  Object.entries(texts).forEach(([name, text]) => store.put(text, name))
  store.put({ stamp: data.stamp, listing, names }, "record")
  tab.written = data.stamp
  if (data.isRefused) return { kind: "stored" }
}

// Without this, a browser may delete a site's storage when it is short of room. Firefox asks the
// reader, so a mere score is not worth it.
function askToKeep(listing) {
  if (tab.hasAsked || Object.keys(JSON.parse(listing).histories).every(name => name.startsWith("note "))) return
  tab.hasAsked = true
  navigator.storage?.persist?.()
}

async function sync(data) {
  if (channel.awaits("storage") && data.visit === tab.toldVisit) return void (tab.checked = null)
  let news, database
  try {
    database = await open()
    const transaction = database.transaction(STORE, "readwrite")
    const done = await Promise.all([reconcile(transaction.objectStore(STORE), data), result(transaction)])
    news = done[0]
    tab.agreed = tab.written ?? tab.agreed
    if (tab.written !== null) otherTabs.postMessage("written")
    if (tab.written) askToKeep(data.record.listing)
  } catch {
    tab.refused = data.stamp
    if (!data.isRefused && (data.stamp || data.isWaiting)) news = { kind: "refused" }
  }
  tab.written = null
  database?.close()
  if (!news) return
  tab.toldVisit = data.visit
  channel.send("storage", news)
}

function check() {
  const data = { ...channel.reply.storage, visit: channel.reply.visit }
  queued++
  queue = queue.then(() => sync(data)).finally(() => {
    queued--
    channel.dispatchEvent(new Event("change"))
  })
  return queue
}

// Most replies have nothing new for the browser to keep.
export function followStorage() {
  const { record, ...rest } = channel.reply.storage
  const state = JSON.stringify([channel.reply.visit, rest])
  if (!record && state === tab.checked) return queue
  tab.checked = state
  return check()
}

addEventListener("focus", check) // Another tab may have written.
otherTabs.onmessage = () => document.hasFocus() && check() // Or it may do so just after it is left.
