// Scroll a data editor, once, as soon as it has been laid out. Streamlit has no call for that.

export default function ({ data, parentElement }) {
  let framesLeft = 600
  function attempt() {
    const scroller = document.querySelector(`${data.within} .dvn-scroller`)
    if (scroller?.scrollHeight > scroller?.clientHeight) scroller.scrollTop = data.top
    else if (framesLeft-- && parentElement.isConnected) requestAnimationFrame(attempt)
  }
  if (!parentElement.dataset.scrolled) attempt()
  parentElement.dataset.scrolled = true
}
