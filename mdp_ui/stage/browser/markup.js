// Elements, and HTML that is changed in place so that it keeps its focus and its scrolling.

// Python escapes every name. Should it ever miss one, that still can't run or fetch anything.
const TAGS = new Set(`a article b br button code dd details div dl dt em h1 h2 h3 i img li mark nav ol p pre section
  small span strong sub summary sup table tbody td th thead tr ul`.toUpperCase().split(/\s+/))
const isSafe = ({ name, value }) =>
  !name.startsWith("on") && (/^(href|src|srcset)$/.test(name) ? /^(\.\/|data:image\/png)/.test(value) : name !== "style" || !value.includes("("))

const template = document.createElement("template")
const sources = new WeakMap()

export function make(parent, tag, properties = {}) {
  const element = Object.assign(document.createElement(tag), properties)
  parent?.append(element)
  return element
}

// Writing a property, even with the value that it has, can cost the browser a new layout.
export function assign(element, properties) {
  for (const [name, value] of Object.entries(properties)) if (element[name] !== value) element[name] = value
}

export function setMarkup(element, markup) {
  if (sources.get(element) === markup) return
  sources.set(element, markup)
  template.innerHTML = markup
  for (const each of template.content.querySelectorAll("*")) {
    if (!TAGS.has(each.tagName)) each.replaceWith(each.outerHTML)
    else if (each.hasAttributes()) for (const attribute of [...each.attributes]) if (!isSafe(attribute)) each.removeAttributeNode(attribute)
  }
  copyChildren(element, template.content)
}

function copyChildren(target, source) {
  const [old, wanted] = [[...target.childNodes], [...source.childNodes]]
  old.slice(wanted.length).forEach(node => node.remove())
  wanted.forEach((node, i) => {
    if (!old[i]) target.append(node)
    else if (old[i].nodeName !== node.nodeName) old[i].replaceWith(node)
    else if (old[i].isEqualNode(node)) return
    else if (node.nodeType !== Node.ELEMENT_NODE) old[i].data = node.data
    else copyElement(old[i], node)
  })
}

function copyElement(target, source) {
  for (const name of target.getAttributeNames()) if (name !== "open" && !source.hasAttribute(name)) target.removeAttribute(name)
  for (const { name, value } of source.attributes) if (target.getAttribute(name) !== value) target.setAttribute(name, value)
  copyChildren(target, source)
}

const markedRows = new WeakMap()

// Scroll each table whose marked row has changed to that row.
export function showMarkedRows(within) {
  for (const sheet of within.querySelectorAll(".sheet")) {
    const row = sheet.querySelector(".marked")
    if (row && row !== markedRows.get(sheet)) sheet.scrollTop = row.offsetTop - sheet.clientHeight / 2
    markedRows.set(sheet, row)
  }
}
