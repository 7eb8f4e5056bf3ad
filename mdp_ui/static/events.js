// Tell Python of something that happened. Streamlit can drop a trigger, so events are numbered, and
// the last few are sent again each time: see `Visit.unseen`.
function report(component, visit, kind, detail) {
  const element = component.parentElement
  window.cliffsideEvent = Math.max(Date.now(), (window.cliffsideEvent ?? 0) + 1)
  const unheard = (element.events ?? []).filter(([, number]) => !(number <= component.data.heard))
  element.events = [...unheard.slice(-30), [visit, window.cliffsideEvent, [kind, detail]]]
  component.setStateValue("events", element.events)
  return window.cliffsideEvent
}
