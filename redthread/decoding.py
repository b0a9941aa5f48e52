"""Bytes to text, whatever the encoding and line ends."""

from __future__ import annotations

import codecs
import re
import unicodedata
from pathlib import Path

from redthread_core import InputError

MAX_FILE_BYTES = 200_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INVISIBLE = re.compile("[\ufeff\u00ad\u200b\u2060\x1a]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_WESTERN = ("cp1252", "mac_roman")
_USUAL_IN_PROSE = frozenset("“”‘’—–…«»„£€°\u00a0¿¡")


def read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise InputError(
                f"{path} is {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES // 10**6} MB."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}.") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def decode(content: bytes, name: str) -> str:
    return normalised(_LINE_END.sub("\n", _decoded(content, name)))


def normalised(text: str) -> str:
    return (
        text
        if text.isascii() and "\x1a" not in text
        else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    )


def _decoded(content: bytes, name: str) -> str:
    encoding = next((codec for mark, codec in _MARKS if content.startswith(mark)), "utf-8")
    head = content[:4000]
    if encoding == "utf-8" and b"\0" in head:  # UTF-16 without a mark, or not text at all
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) < len(head) / 4 or min(even, odd) > len(head) / 20:
            raise InputError(
                f"{name} is not text. Save it as .docx, .odt, .epub, .rtf, .md or .txt."
            )
        encoding = "utf-16-be" if even > odd else "utf-16-le"
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise InputError(f"{name} is cut short or damaged at byte {error.start}.") from None
        lenient = content.decode("utf-8", "replace")
        sound = len(lenient) - len(lenient.encode("ascii", "ignore")) - lenient.count("\ufffd")
        if sound > 4 * lenient.count("\ufffd"):
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{name}:{line}: the file mixes encodings. Save it again as UTF-8."
            ) from None
    return _legacy(content, name)


def _legacy(content: bytes, name: str) -> str:
    """Detectors guess wildly on text that is nearly all ASCII, so try the Western pages first."""
    sample = content[:200_000]
    if sum(byte > 127 for byte in sample) < 0.06 * len(sample) or len(sample) < 200:
        readings = [sample.decode(codec, "replace") for codec in _WESTERN]
        oddities = [_oddities(reading) for reading in readings]
        if min(oddities) <= 0.2 * sum(byte > 127 for byte in sample):
            return content.decode(_WESTERN[oddities.index(min(oddities))], "replace")
    from charset_normalizer import from_bytes

    if (best := from_bytes(content).best()) is None:
        raise InputError(f"{name} is in no encoding that can be recognised. Save it as UTF-8.")
    return str(best)


def _oddities(text: str) -> int:
    """How many characters beyond ASCII stand where prose would not have them."""
    odd = 0
    for found in re.finditer(r"[^\x00-\x7f]", text):
        character, before, after = found[0], text[found.start() - 1], text[found.end() :][:1]
        if character.isalpha():
            odd += (character.isupper() and not before.isspace()) or (
                character.islower() and after.isupper()
            )
        else:
            odd += character not in _USUAL_IN_PROSE
    return odd
