"""Read from a plugin's source which kinds of finding it can emit."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import frozen


@frozen
class Emission:
    #: None where the source does not say.
    kind: str | None
    where: str


def emissions(files: Iterable[Path]) -> list[Emission]:
    trees = {
        path: ast.parse(path.read_bytes(), str(path)) for path in files if path.suffix == ".py"
    }
    return [
        Emission(kind, f"{path}:{line}")
        for path, tree in trees.items()
        for kind, line in _Module(tree).emissions()
    ]


class _Module:
    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        self._aliases = {"Finding"} | {
            alias.asname
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
            if alias.name == "Finding" and alias.asname
        }
        bound = [
            n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        ]
        bound += [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
        self._constants = {
            target.id: node.value
            for node in tree.body
            if isinstance(node, ast.Assign)
            for target in node.targets
            if isinstance(target, ast.Name) and bound.count(target.id) == 1
        }

    def emissions(self) -> Iterator[tuple[str | None, int]]:
        for node in ast.walk(self._tree):
            if isinstance(node, ast.Call) and self._is_finding(node.func):
                yield from ((kind, node.lineno) for kind in self._kinds(_first(node, "kind")))
            elif isinstance(node, ast.Call | ast.Assign | ast.ClassDef) and self._disguises(node):
                yield None, node.lineno

    def _is_finding(self, node: ast.expr) -> bool:
        return _last_name(node) in self._aliases

    def _disguises(self, node: ast.Call | ast.Assign | ast.ClassDef) -> bool:
        """Whether findings could be made, or their kind changed, where we cannot see it."""
        if isinstance(node, ast.Assign):
            return self._is_finding(node.value)
        if isinstance(node, ast.ClassDef):
            return any(map(self._is_finding, node.bases))
        if _last_name(node.func) in ("evolve", "replace"):
            changes_kind = any(keyword.arg == "kind" for keyword in node.keywords)
            return changes_kind and "Finding" in ast.dump(self._tree)
        return _last_name(node.func) != "isinstance" and any(map(self._is_finding, node.args))

    def _kinds(self, node: ast.expr | None) -> list[str | None]:
        match node:
            case ast.Constant(value=str(kind)):
                return [kind]
            case ast.IfExp(body=body, orelse=otherwise):
                return self._kinds(body) + self._kinds(otherwise)
            case ast.Name(id=name) if isinstance(self._constants.get(name), ast.Constant):
                return self._kinds(self._constants[name])
            case ast.Attribute(value=ast.Name(id=name), attr="id"):
                made = self._constants.get(name)
                if isinstance(made, ast.Call) and _last_name(made.func) == "Kind":
                    return self._kinds(_first(made, "id"))
        return [None]


def _first(call: ast.Call, keyword: str) -> ast.expr | None:
    named = (argument.value for argument in call.keywords if argument.arg == keyword)
    return call.args[0] if call.args else next(named, None)


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
