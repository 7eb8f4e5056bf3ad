// The browser's half of mdp_ui/shell/storage.py. One IndexedDB store holds the "record", and each
// text that the record names. A stamp tells records apart; "" stands for none.

const STORE = "work"
const RETRY_MS = 4000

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
async function reconcile(store, data, tab) {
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

async function sync(tab, { data, setTriggerValue }) {
  let news, database
  try {
    database = await open()
    const transaction = database.transaction(STORE, "readwrite")
    const done = await Promise.all([reconcile(transaction.objectStore(STORE), data, tab), result(transaction)])
    news = done[0]
    tab.agreed = tab.written ?? tab.agreed
    if (tab.written !== null) tab.others.postMessage("written")
  } catch {
    tab.refused = data.stamp
    if (!data.isRefused && (data.stamp || data.isWaiting)) news = { kind: "refused" }
  }
  tab.written = null
  database?.close()
  if (!news || (news.kind === tab.told?.kind && news.stamp === tab.told.stamp && data.visit === tab.told.visit)) return
  // Python's answer changes `data`. If none comes, the message was lost.
  tab.told = { kind: news.kind, stamp: news.stamp, visit: data.visit }
  tab.patience = 2 * (tab.patience ?? RETRY_MS / 2)
  setTimeout(() => { tab.told = null; tab.check() }, tab.patience)
  setTriggerValue("news", news)
}

export default function (component) {
  const tab = (window.cliffsideStorage ??= { queue: Promise.resolve(), written: null, others: new BroadcastChannel(STORE) })
  if (!tab.check) {
    tab.check = (latest = tab.component) => (tab.queue = tab.queue.then(() => sync(tab, latest)))
    addEventListener("focus", () => tab.check()) // Another tab may have written.
    tab.others.onmessage = () => document.hasFocus() && tab.check() // Or it may do so just after it is left.
  }
  if (component.data.record) Object.assign(tab, { told: null, patience: null })
  tab.component = component
  tab.check()
}
