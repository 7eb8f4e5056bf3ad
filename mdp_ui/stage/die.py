"""A die, as a cube that motion.css turns to show a face."""

#: For each face, the places of its pips in a square of three by three.
PIPS = {
    1: (4,),
    2: (0, 8),
    3: (0, 4, 8),
    4: (0, 2, 6, 8),
    5: (0, 2, 4, 6, 8),
    6: (0, 2, 3, 5, 6, 8),
}


def _face(number: int) -> str:
    pips = "".join("<i class=pip></i>" if at in PIPS[number] else "<i></i>" for at in range(9))
    return f'<span class="face face-{number}">{pips}</span>'


def die(face: int | None, is_odd_roll: bool) -> str:
    """With no `face`, it has yet to be rolled. Odd and even rolls spin it opposite ways."""
    spoken = f"You rolled {face}" if face else "A die"
    return (
        f'<span class="cube{f" face-{face}" if face else ""}" role="img" aria-label="{spoken}" '
        f'style="--spins: {int(is_odd_roll)}">{"".join(map(_face, PIPS))}</span>'
    )
