"""novelWriter: the active documents of the first novel, in the order of the project tree."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from redthread.decoding import read_bytes
from redthread.manuscript.blocks import Document
from redthread.manuscript.files import FileReader, named
from redthread.manuscript.formats import novelwriter
from redthread.manuscript.formats.archive import corrupt, parse_xml
from redthread.manuscript.limits import require_shallow
from redthread.manuscript.omissions import Aside


def read(index: Path, reader: FileReader) -> tuple[str, list[Document]]:
    root = parse_xml(read_bytes(index), index)
    items = root.findall("content/item")
    children: dict[str | None, list[Element]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.get("order", "").zfill(9)):
        children[item.get("parent")].append(item)

    def under(parent: Element, depth: int) -> Iterator[Element]:
        require_shallow(depth, index)
        for child in children.pop(parent.get("handle", ""), ()):
            yield child
            yield from under(child, depth + 1)

    novels = (i for i in items if (_field(i, "type"), _field(i, "class")) == ("ROOT", "NOVEL"))
    if (novel := next(novels, None)) is None:
        raise corrupt(index, "it has no novel folder")
    draft = [
        item for item in under(novel, 0) if _field(item, "type") == "FILE" and _is_active(item)
    ]
    entries = root.iterfind("settings/autoReplace/entry")
    words = {f"<{entry.get('key')}>": (entry.text or "")[:200] for entry in entries}
    documents, included = [], set(draft)
    for item in (*draft, *(item for item in items if item not in included)):
        name, file = item.findtext("name") or "", _file(index, item)
        if file and item in included:
            text = reader.text(read_bytes(file), str(file))
            blocks = novelwriter.blocks(
                re.sub(r"<\w+>", lambda key: words.get(key[0], key[0]), text)
            )
            document = Document(file, blocks, in_lines=True, name=name, encoding=reader.encoding)
            documents.append(named(document, ""))
        elif file:
            reader.leave_out(Aside.OUTSIDE, file, name)
    return root.findtext("project/title") or root.findtext("project/name") or "", documents


def _field(item: Element, name: str) -> str:
    """Before format 1.4 each was an element, and since then an attribute."""
    label = item.find("name")
    return item.get(name) or item.findtext(name) or ("" if label is None else label.get(name, ""))


def _is_active(item: Element) -> bool:
    active = _field(item, "active") or _field(item, "exported")
    return active.lower() not in ("no", "false") and _field(item, "layout") != "NOTE"


def _file(index: Path, item: Element) -> Path | None:
    """A document that was never opened has none."""
    if not re.fullmatch(r"\w+", handle := item.get("handle", "")):
        raise corrupt(index, f"it has an item with the handle {handle!r}")
    files = (index.parent / "content" / f"{handle}{suffix}" for suffix in (".md", ".nwd"))
    return next((file for file in files if file.is_file()), None)
