"""The difference between two JSON values. browser/patches.js applies it.

A patch is `[value]` to replace, `[]` to remove, or an object with a patch for each key or index.
"""

from typing import Any

import numpy as np
import orjson

OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATACLASS


def _plain(value: Any) -> object:
    """A part is its kind and its fields, without the functions that it calls."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    fields = {name: each for name, each in vars(value).items() if not callable(each)}
    if "options" in fields:  # JavaScript would sort keys that look like numbers.
        fields["options"] = list(fields["options"].items())
    return fields | {"kind": type(value).__name__}


def as_json(value: object) -> bytes:
    return orjson.dumps(value, default=_plain, option=OPTIONS)


def difference(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        added = {key: [new[key]] for key in new.keys() - old.keys()}
        changed: dict[str, Any] = {
            key: difference(was, new[key]) if key in new else []
            for key, was in old.items()
            if key not in new or was != new[key]
        }
        return added | changed
    are_alike = isinstance(old, list) and isinstance(new, list) and len(old) == len(new)
    if are_alike and new and isinstance(new[0], dict):
        return {str(i): difference(was, new[i]) for i, was in enumerate(old) if was != new[i]}
    return [new]
