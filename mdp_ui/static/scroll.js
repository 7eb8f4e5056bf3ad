// Scroll to something, once, as soon as it has been laid out. Streamlit has no call for that.
// With `top`, the target is a data editor's scroller. Without, it is brought into the window.

const HEADER = 60

function scroll(target, top) {
  if (top !== null) {
    target.scrollTop = top
    return target.scrollHeight > target.clientHeight
  }
  const box = target.getBoundingClientRect()
  const block = box.height > innerHeight - 2 * HEADER ? "start" : "center"
  target.style.scrollMarginTop = `${HEADER}px`
  if (box.top < HEADER || box.bottom > innerHeight) target.scrollIntoView({ block })
  return true
}

export default function ({ data, parentElement }) {
  let framesLeft = 600
  function attempt() {
    const isSettled = document.querySelector("[data-test-script-state=notRunning]")
    const target = isSettled && document.querySelector(data.target)
    if (!(target && scroll(target, data.top)) && framesLeft--) requestAnimationFrame(attempt)
  }
  if (!parentElement.dataset.scrolled) requestAnimationFrame(attempt)
  parentElement.dataset.scrolled = true
}
