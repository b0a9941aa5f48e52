"""Build small manuscripts in each format, and read them back."""

import zipfile
from pathlib import Path

from redthread.manuscript.reading import Hints, read_manuscript
from trials.scripted import prose

A = "Nessa carried the lamp down to the slip before dawn. The water lay flat and smelled of tar."
B = "By noon the wind had gone round to the north. Corin brought bread, and they ate it there."
C = "The last boat came in after dark. Nobody on the quay asked where it had been all week."
LONG = [prose(320, number) for number in range(6)]
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
H1 = '<w:pStyle w:val="Heading1"/>'


def put(folder, files):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def read(folder, name, *paragraphs, **hints):
    put(folder, {name: "\n\n".join(paragraphs)})
    return read_manuscript([folder / name], Hints(**hints))


def texts(manuscript):
    return [section.text.raw for section in manuscript.sections]


def chapters(manuscript):
    return [section.chapter for section in manuscript.sections if section.opens_chapter]


def left_out(manuscript):
    return {str(omission.what): " ".join(omission.texts) for omission in manuscript.left_out}


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def run(text, font=""):
    return f"<w:r><w:rPr>{font}</w:rPr><w:t>{text}</w:t></w:r>"


def para(content, layout=""):
    return f"<w:p><w:pPr>{layout}</w:pPr>{content if content[:1] in '<' else run(content)}</w:p>"


def docx(folder, *body, styles="", **parts):
    members = {"document": f"<w:body>{''.join(body)}</w:body>", "styles": styles, **parts}
    wrapped = {f"word/{name}.xml": f"<w:x {W}>{xml}</w:x>" for name, xml in members.items()}
    return zipped(folder / "book.docx", **wrapped)


def odt(folder, *body, styles=""):
    members = {"content.xml": f"<doc>{''.join(body)}</doc>", "styles.xml": f"<doc>{styles}</doc>"}
    return zipped(folder / "book.odt", **members)


def epub(folder, *pages, css="", items="", spine="", **members):
    numbers = range(len(pages))
    items += "".join(f'<item id="c{n}" href="c{n}.xhtml"/>' for n in numbers)
    spine += "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    head = '<html><head><title>Page</title><link rel="stylesheet" href="s.css"/></head>'
    members |= {f"c{n}.xhtml": f"{head}<body>{page}</body></html>" for n, page in enumerate(pages)}
    members |= {
        "META-INF/container.xml": '<c><rootfile full-path="p.opf"/></c>',
        "p.opf": f"<package>{items}{spine}</package>",
        "s.css": css,
    }
    return zipped(folder / "book.epub", **members)


def rtf(body):
    return r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\froman Times;}}\f0 " + body + r"\par}"
