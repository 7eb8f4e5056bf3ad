// Apply a difference made by patches.py. What it doesn't touch is shared with the old value,
// so `===` tells whether a part has changed.

export function patched(old, patch) {
  if (Array.isArray(patch)) return patch[0]
  const changed = Array.isArray(old) ? [...old] : { ...old }
  for (const [key, inner] of Object.entries(patch)) {
    if (inner.length === 0 && Array.isArray(inner)) delete changed[key]
    else changed[key] = patched(old[key], inner)
  }
  return changed
}
