"""Bytes to text, whatever the encoding and line ends."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path

from redthread_core import InputError

MAX_FILE_BYTES = 200_000_000
_INVISIBLE = re.compile("[\ufeff\u00ad\u200b\u2060\x1a\x00]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
#: Terminals and DOS leave these in text, and chardet would take them for binary data.
_STRAY_CONTROLS = bytes.maketrans(b"\x07\x08\x1a\x1b", b"    ")


def read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise InputError(
                f"{path} is {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES // 10**6} MB."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}.") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), str(path), encoding)


def encoding_of(content: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(
        content.translate(_STRAY_CONTROLS),
        max_bytes=len(content) + 1,
        prefer_superset=True,
        compat_names=False,
        exclude_encodings=("hz", "utf-7"),  # plain English can spell their escapes
    )["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not text. Save it as .docx, .odt, .epub, .rtf, .md or .txt.")
    return encoding


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(content, name)
    try:
        text = content.decode(encoding)
    except LookupError:
        raise InputError(
            f"there is no encoding {encoding!r}. Try utf-8, cp1252, mac-roman or utf-16."
        ) from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}:{line}: this is not {encoding}, so the file is damaged, mixes encodings or "
            "is in another. Save it again as UTF-8."
        ) from None
    return normalised(_LINE_END.sub("\n", text))


def normalised(text: str) -> str:
    return (
        text
        if text.isascii() and "\x1a" not in text and "\x00" not in text
        else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    )
