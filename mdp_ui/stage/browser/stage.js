// The stage. It stays mounted from step to step, and fills the containers that layout/page.py leaves.

import { followAddress } from "./address.js"
import { channel } from "./channel.js"
import { listen } from "./listeners.js"
import { make, showMarkedRows } from "./markup.js"
import { Box, remove } from "./parts.js"
import { drawPictures, players } from "./player.js"
import { loadPlotly, probe } from "./plotly.js"
import { flash, restartStatus, showStatus } from "./status.js"
import { followStorage } from "./storage.js"
import * as streamlit from "./streamlit.js"

const BAR_PX = 60

const regions = new Map()
// These stand above and under the step on a narrow screen. During a run they may be the next step's already.
const NEIGHBOURS = ["introduction", "dials"]
const refit = () => channel.isBusy || streamlit.isRunning() || drawPictures()
const neighbours = new ResizeObserver(refit)
let wasConnected = true

// Streamlit calls this with each reply.
export function receive(component, plotlyAddress) {
  const before = channel.shown
  const effects = channel.receive(component)
  if (!effects) return
  if (!before) start(plotlyAddress)
  const { place, is_presenting } = channel.shown
  document.documentElement.classList.toggle("presenting", is_presenting)
  if (place !== before?.place) players.forEach(player => player.stop())
  showRegions(channel.shown.regions)
  if (before && place !== before.place) streamlit.scrollToTop()
  // In a host's frame, keys go to the page around it until the frame has the focus.
  if (is_presenting && !before?.is_presenting) window.focus()
  effects.forEach(carryOut)
  followStorage().then(() => channel.release())
  followAddress()
  restartStatus()
}

function showRegions(described) {
  for (const [name, region] of regions) {
    if (name in described) continue
    remove(region)
    regions.delete(name)
  }
  for (const [name, parts] of Object.entries(described)) {
    if (!regions.has(name)) regions.set(name, new Box())
    regions.get(name).element.classList.add("region")
    regions.get(name).update({ parts })
  }
  attachRegions()
  drawPictures()
  regions.forEach(({ element }) => showMarkedRows(element))
}

// Streamlit makes a container anew when it moves it.
function attachRegions() {
  for (const element of NEIGHBOURS.map(streamlit.container)) if (element) neighbours.observe(element)
  for (const [name, { element }] of regions) {
    if (element.isConnected && element.parentElement.classList.contains(`st-key-${name}`)) continue
    streamlit.container(name)?.append(element)
  }
}

function carryOut({ notice, film, frames, look_at, row }) {
  if (notice) flash(notice)
  if (film) players.forEach(player => (frames ? player.takeFilm(frames, film === "replay") : player.stop()))
  if (look_at) lookAt(document.querySelector(look_at))
  if (row !== null) streamlit.scrollGridTo(row)
}

function lookAt(element) {
  const { top, bottom, height } = element?.getBoundingClientRect() ?? {}
  const floor = streamlit.floor()
  if (top < 0 || bottom > floor) element.scrollIntoView({ block: height > floor - 2 * BAR_PX ? "start" : "center" })
}

// Before anything that the reader does, Python must hear what they typed and where the film stands.
function beforeAction() {
  for (const region of regions.values()) for (const view of region.descendants()) view.commit?.()
  players.forEach(player => player.pause())
}

function onStreamlitChange() {
  if (streamlit.isConnected() && !wasConnected) streamlit.runWholeScript()
  wasConnected = streamlit.isConnected()
  attachRegions()
  refit()
  showStatus()
}

function fetchPictures(address, cache) {
  loadPlotly(address, cache).then(() => drawPictures(), () => {
    const failure = make(null, "p", { className: "notice", role: "alert", textContent: "The pictures could not be loaded. Check your connection. " })
    make(failure, "button", { className: "button", textContent: "Try again" }).onclick = () => {
      failure.remove()
      fetchPictures(address, "reload")
    }
    streamlit.appendToPage(failure)
  })
}

function followTheme() {
  streamlit.themeDialogs()
  drawPictures()
}

function start(plotlyAddress) {
  fetchPictures(plotlyAddress)
  document.body.classList.toggle("framed", window !== window.top)
  channel.addEventListener("action", beforeAction)
  channel.addEventListener("change", showStatus)
  streamlit.watch(onStreamlitChange)
  listen()
  followTheme()
  probe.ontransitionend = followTheme
  addEventListener("resize", refit)
  addEventListener("beforeprint", () => drawPictures("light"))
  addEventListener("afterprint", () => drawPictures())
}
