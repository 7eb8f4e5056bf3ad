"""Link format 1: a map or a table, packed into a URL parameter."""

import base64
import hashlib
import zlib
from functools import lru_cache

from mdp_core import ModelError

#: The prefix names the format. Links are saved work: every version must open for ever.
FORMAT = "1."
#: A world that is too large for a link is named in it by this prefix and its digest.
BY_DIGEST = "id."
#: With both a map and a table, a link stays within the 8 kB that proxies commonly allow.
LONGEST_IN_LINK = 3500
#: Enough for the largest table that the app takes, written out in full.
LONGEST_UNPACKED = 25 * 2**20


class NotInLinkError(ModelError):
    """The link names a world that it doesn't hold."""


def pack(data: str | bytes) -> str:
    squeezed = zlib.compress(data.encode(errors="replace") if isinstance(data, str) else data)
    return FORMAT + base64.urlsafe_b64encode(squeezed).decode().rstrip("=")


def unpack(packed: str) -> bytes:
    if packed.startswith(BY_DIGEST):
        raise NotInLinkError("It is too large for a link.")
    reader = zlib.decompressobj()
    try:
        squeezed = base64.urlsafe_b64decode(packed.removeprefix(FORMAT) + "==")
        data = reader.decompress(squeezed, LONGEST_UNPACKED)
    except ValueError, zlib.error:
        data = b""
    if not (packed.startswith(FORMAT) and reader.eof):
        raise ModelError("It was cut short or changed on its way here.")
    return data


def unpack_text(packed: str) -> str:
    return unpack(packed).decode(errors="replace")


@lru_cache(maxsize=8)
def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def parameter(packed: str) -> str:
    """What stands for a packed world in a link."""
    return packed if len(packed) <= LONGEST_IN_LINK else BY_DIGEST + digest(packed)
