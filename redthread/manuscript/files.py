"""One file to a document. Its content decides the format, and not its name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from redthread.decoding import decode, encoding_of, read_bytes
from redthread.manuscript import plain
from redthread.manuscript.blocks import Block, Document, Role, with_plain_spaces
from redthread.manuscript.limits import Allowance, require_few_scenes
from redthread.manuscript.omissions import Aside, Omissions
from redthread.manuscript.structure.labels import is_ornament
from redthread_core import InputError

MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")
SUFFIXES = (".docx", ".odt", ".epub", ".rtf", ".txt", ".text", *MARKDOWN)
_PLAIN_HEADING = re.compile(r"#+ |(?i:chapter) \d+\b")
_SAVE_AS = "Save it as .docx, .odt, .epub, .rtf, .md or .txt."
_UNSUPPORTED = {
    b"%PDF": "a PDF, which keeps lines and not paragraphs",
    b"\xd0\xcf\x11\xe0": "an old Word file, or an encrypted one",
}


class FileReader:
    """Reads the files of one manuscript, and keeps its accounts."""

    def __init__(self, encoding: str | None = None) -> None:
        self.encoding = encoding
        self.omissions = Omissions()
        #: The files that are not in Unicode, by the encoding that was guessed for them.
        self.guessed: dict[str, list[str]] = {}
        self._allowance = Allowance()

    def text(self, content: bytes, name: str) -> str:
        encoding = self.encoding or encoding_of(content, name)
        if not self.encoding and not encoding.startswith("utf") and not content.isascii():
            self.guessed.setdefault(encoding, []).append(name)
        text = decode(content, name, encoding)
        self._allowance.spend([text], name)
        return text

    def counted(self, document: Document) -> Document:
        self._allowance.spend((block.text for block in document.blocks), document.file)
        return document

    def document(self, file: Path) -> Document:
        content = read_bytes(file)
        return self.formatted(content, file) or self.typed(self.text(content, str(file)), file)

    def formatted(self, content: bytes, file: Path) -> Document | None:
        """None if it is text."""
        name, suffix = str(file), file.suffix.lower()
        for signature, what in _UNSUPPORTED.items():
            if content.startswith(signature):
                raise InputError(f"{name} is {what}. {_SAVE_AS}")
        # pandoc leaves out the header unless it is asked for one.
        if content[:100].lstrip(b"\xef\xbb\xbf \r\n").startswith((b"{\\rtf", b"{\\pard")):
            from redthread.manuscript.formats import rich_text

            return self.counted(Document(file, rich_text.blocks(content, name)))
        if content.startswith(b"PK\x03\x04") or suffix in (".docx", ".odt", ".epub"):
            return self.counted(self._archived(content, file))
        if suffix in (".html", ".htm", ".xml", ".fodt", ".tex", ".json", ".doc", ".pdf", ".rtf"):
            raise InputError(f"{name} is in an unsupported format, or is corrupt. {_SAVE_AS}")
        return None

    def typed(self, text: str, file: Path) -> Document:
        # Parsing is the slow part, so a file that is plainly past the limit is refused first.
        lines = (line for line in text.split("\n") if 0 < len(line) < 200)
        marks = sum(bool(_PLAIN_HEADING.match(line) or is_ornament(line)) for line in lines)
        require_few_scenes(marks // 2)
        document = Document(file, (), in_lines=True, encoding=self.encoding)
        if text.startswith("%%~") or file.suffix.lower() == ".nwd":
            from redthread.manuscript.formats import novelwriter

            return evolve(document, blocks=novelwriter.blocks(text))
        if file.suffix.lower() in MARKDOWN:
            from redthread.manuscript.formats import markdown

            title, order = markdown.title_of(text), markdown.order_of(text)
            return evolve(document, blocks=markdown.blocks(text), title=title, order=order)
        return evolve(document, blocks=list(plain.blocks(with_plain_spaces(text))), verbatim=True)

    def _archived(self, content: bytes, file: Path) -> Document:
        from redthread.manuscript.formats import opendocument, word
        from redthread.manuscript.formats.archive import Archive

        archive = Archive(content, str(file))
        if any(member.startswith("word/") for member in archive.members):
            return Document(file, word.blocks(archive))
        if "META-INF/container.xml" in archive.members:
            from redthread.manuscript.formats.epub import Epub

            book = Epub(archive, self.encoding)
            return Document(file, book.blocks(), title=book.title)
        if "encrypted-package" in archive.members:
            raise archive.encrypted()
        if "content.xml" in archive.members:
            return Document(file, opendocument.blocks(archive))
        raise InputError(f"{file} is an archive of an unsupported kind. {_SAVE_AS}")

    def leave_out(self, what: Aside, file: Path, name: str = "") -> None:
        """Account for a whole file, in words if it can be read."""
        blocks: Sequence[Block] = ()
        if file.suffix.lower() in (*SUFFIXES, ".nwd"):
            with suppress(InputError):
                blocks = FileReader().document(file).blocks
        self.omissions.add(what, name or file, "\n".join(b.text for b in blocks if b.text))


def named(document: Document, name: str, depth: int = 1) -> Document:
    """With a name to serve as its heading, should it have none of its own."""
    if document.blocks and document.blocks[0].role is Role.NAME:
        return document
    return evolve(document, blocks=[Block(name, 0, depth, role=Role.NAME), *document.blocks])


def folder_named(folder: Path, name: str, depth: int) -> Document:
    return Document(folder, [Block(name, 0, depth, role=Role.FOLDER)])
