// Scroll to something, once, as soon as it has been laid out. Streamlit has no call for that.
// With `top`, the target is a data editor's scroller. Without, it is brought into the window.

function scroll(target, top) {
  if (top !== null) {
    target.scrollTop = top
    return target.scrollHeight > target.clientHeight
  }
  const box = target.getBoundingClientRect()
  if (box.top < 60 || box.bottom > innerHeight) target.scrollIntoView({ block: "center" })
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
