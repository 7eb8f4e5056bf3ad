"""What browser/patches.js does with a patch."""


def patched(old, patch):
    if isinstance(patch, list):
        return patch[0]
    if isinstance(old, list):
        return [
            patched(each, patch[str(i)]) if str(i) in patch else each for i, each in enumerate(old)
        ]
    changed = {key: patched(old.get(key), inner) for key, inner in patch.items() if inner != []}
    return {key: each for key, each in old.items() if key not in patch} | changed


def whole_frames(patches):
    """A film comes as a patch for each frame, on the frame before."""
    frame = None
    return [frame := patched(frame, patch) for patch in patches]
