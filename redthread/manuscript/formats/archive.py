"""Zip archives and the XML in them, within limits."""

from __future__ import annotations

import io
import zipfile
import zlib
from xml.etree.ElementTree import Element, ParseError

from redthread.manuscript.limits import MAX_FILES, require_shallow
from redthread_core import InputError

MAX_EXPANDED_BYTES = 500_000_000


class Archive:
    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise self.corrupt(str(error)) from None
        #: A set that keeps the archive's order.
        self.members = dict.fromkeys(self._zip.namelist()).keys()
        self._allowance = MAX_EXPANDED_BYTES
        if len(self.members) > MAX_FILES:
            raise InputError(f"{name} holds more than {MAX_FILES:,} files, which is the limit.")

    def corrupt(self, cause: str) -> InputError:
        return corrupt(self.name, cause)

    def encrypted(self) -> InputError:
        return InputError(f"{self.name} is encrypted. Save a copy without a password or DRM.")

    def read(self, member: str) -> bytes:
        if member not in self.members:
            raise self.corrupt(f"it has no {member}")
        entry = self._zip.getinfo(member)
        if entry.flag_bits & 1:
            raise self.encrypted()
        self._allowance -= entry.file_size
        # Prose compresses about tenfold at best, even as XML some hundredfold.
        if self._allowance < 0 or entry.file_size > max(20_000_000, 300 * entry.compress_size):
            raise InputError(
                f"{self.name} expands beyond the limit of {MAX_EXPANDED_BYTES // 10**6} MB, or "
                "300-fold."
            )
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise self.corrupt(str(error)) from None

    def xml(self, member: str) -> Element:
        return parse_xml(self.read(member), f"{self.name}: {member}")

    def xml_if_present(self, member: str) -> Element:
        return self.xml(member) if member in self.members else Element("none")


def corrupt(name: object, cause: str) -> InputError:
    return InputError(f"{name} is corrupt ({cause}). Save or download it again.")


def parse_xml(content: bytes, name: object) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    try:
        root: Element = fromstring(content)
    except DefusedXmlException:
        raise InputError(f"{name} declares XML entities, which no word processor does.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise corrupt(name, str(error)) from None
    level, depth = [root], 0
    while level := [child for element in level for child in element]:
        require_shallow(depth := depth + 1, name)
    return root


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    """By local name, since each version of a format has its own namespaces."""
    pairs = element.attrib.items() if element is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), None)


def value_of(element: Element | None, path: str) -> str | None:
    """A property as Word writes it, in a child's `val`. None if it is absent."""
    found = element.find(f"{{*}}{path}") if element is not None else None
    return None if found is None else attribute(found, "val") or ""
