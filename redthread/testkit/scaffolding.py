"""Write a new plugin package."""

from __future__ import annotations

import importlib.util
import keyword
import re
from pathlib import Path
from string import Template

from redthread.config.installed import canonical
from redthread_core import API_VERSION, InputError
from redthread_core.storage import write_atomically

_TEMPLATES = Path(__file__).with_name("scaffold")
_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "plugin.py": "src/{package}/__init__.py",
    "test.py": "tests/test_{package}.py",
}


def scaffold(folder: Path) -> None:
    name = folder.name
    if not re.fullmatch(r"[A-Za-z](?:[A-Za-z0-9._-]{0,60}[A-Za-z0-9])?", name):
        raise InputError(
            f"{name!r} cannot name a package. Start with a letter; then letters, digits and -."
        )
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose another name.")
    package = canonical(name).replace("-", "_")
    taken = importlib.util.find_spec(package)
    if keyword.iskeyword(package) or name == "redthread-fiction" or (taken and taken.origin):
        raise InputError(f"Python already has a {package!r}. Try a name such as redthread-{name}.")
    topic = re.sub(r"^redthread_(?=[a-z])", "", package)
    values = {"name": name, "package": package, "topic": topic, "api": API_VERSION}
    for template, target in _FILES.items():
        source = Template((_TEMPLATES / f"{template}.txt").read_text("utf-8"))
        write_atomically(folder / target.format(package=package), source.substitute(values))
