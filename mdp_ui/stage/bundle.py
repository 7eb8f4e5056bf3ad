"""The part of plotly.js that the pictures use.

The copy in the plotly package has every kind of chart, with maps and 3D. Leaving those out saves
each visitor a megabyte, and half a second of setting them up.
"""

import re
from importlib.resources import files

#: Scatter traces are part of the core.
TRACES = ("bar", "heatmap")

# The bundler wraps each module as `name=K(…)` or `name=La(…)`, and `name()` loads it. These are
# the minified names of the pinned release. The text can be cut safely only before the first kind.
_CUT = re.compile(r"(?=var [\w$]+=K\([\w$(),]+=>\{)")
_MODULE = re.compile(r"[ ,]([\w$]++)=(?:K|La)\([\w$(),]+=>\{")
_CALL = re.compile(r"(?<![\w$.])([\w$]++)\(\)")
_REGISTER = re.compile(r"\.register\(\[(.*?)\]\)")
# At each redraw Plotly searches every trace for its arrays, which takes a quarter of the time. Only
# hovering needs them, so the search is put off until then.
_SEARCH = re.compile(r"(\w)\._arrayAttrs=([\w$]+\.findArrayAttributes)\(\1\)")
_LAZY = r'Object.defineProperty(\1,"_arrayAttrs",{configurable:true,get(){return \2(this)}})'


def small_plotly() -> str:
    whole = (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")
    head, *pieces, entry = _CUT.split(whole)
    holding = {name: piece for piece in pieces for name in _MODULE.findall(piece)}

    def loaded_by(text: str) -> list[str]:
        return [holding[name] for name in _CALL.findall(text) if name in holding]

    def is_wanted(name: str) -> bool:
        trace = "".join(loaded_by(holding[name]))
        return any(f'moduleType:"trace",name:"{kind}"' in trace for kind in TRACES)

    def register_fewer(found: re.Match[str]) -> str:
        wanted = (f"{name}()" for name in _CALL.findall(found[1]) if is_wanted(name))
        return f".register([{','.join(wanted)}])"

    entry = _REGISTER.sub(register_fewer, entry)
    kept, to_read = set[str](), [head, entry]
    for text in to_read:
        new = set(loaded_by(text)) - kept
        kept |= new
        to_read += new
    return _SEARCH.sub(_LAZY, "".join([head, *(piece for piece in pieces if piece in kept), entry]))
