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
#: Work that Plotly repeats at each redraw, and what stands in its place.
_SAVINGS = {
    # It searches every trace for its arrays. Only hovering needs them, so let that do the search.
    r"(\._arrayAttrs=[\w$]+\.findArrayAttributes)\(\w\)": r"\1",
    r"=(\w)\._arrayAttrs;": r"=\1._arrayAttrs?.(\1);",
    # It styles every trace once it is drawn. All but bars are styled while they are drawn.
    r"(?<=\.redrawReglTraces\(e\),)([\w$]+\.style\(e\))": r'e._fullData.some(t=>t.type=="bar")&&\1',
}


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
    script = "".join([head, *(piece for piece in pieces if piece in kept), entry])
    for slow, quick in _SAVINGS.items():
        script, found = re.subn(slow, quick, script)
        assert found, slow
    return script
