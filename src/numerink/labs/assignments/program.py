"""A student's Python files and notebooks, as a list of top-level statements.

Real submissions also train, plot and wait for input at the top level. So only the statements that
a wanted name depends on are run: a backward slice of the program.
"""

import __future__

import ast
import dis
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from traceback import extract_tb
from types import CodeType
from typing import Any

SUFFIXES = (".py", ".ipynb")
LARGEST_FILE = 50 * 10**6  # Bytes; a notebook holds its pictures.

_DEFINITION = ast.FunctionDef | ast.ClassDef
_STORES = ("STORE_NAME", "STORE_GLOBAL")
_MAGIC = re.compile(r"^(\s*)[%!][A-Za-z%].*", re.MULTILINE)  # Such as %matplotlib and !pip.


class UndefinedError(LookupError):
    """The program has no function or class of this name."""


@dataclass(frozen=True)
class Statement:
    """A top-level statement, compiled, with the names that it reads and writes."""

    code: CodeType
    place: str
    reads: frozenset[str]
    writes: frozenset[str]
    """The names that it binds or changes. A star import could be any, and has "*"."""
    is_definition: bool


class Program:
    """The files of one submission, which share one namespace. Reading them runs nothing."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.statements: list[Statement] = []
        self.titles: set[str] = set()
        """What tracebacks call its files and cells."""
        self.notes: list[str] = []
        """What is left out, and why."""
        for file in files:
            try:
                for title, source in _sources(file):
                    self._add(title, source)
            except OSError as error:
                self.notes.append(f"{file.name} cannot be opened ({error.strerror}).")
            except (ValueError, LookupError, TypeError, RecursionError):
                self.notes.append(f"{file.name} is damaged or too large; save it again.")

    def _add(self, title: str, source: str | bytes) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):  # About the student's escape sequences.
                nodes = ast.parse(source, title).body
                statements = [(node, _compiled(node, title)) for node in nodes]
        except SyntaxError as error:
            place = f"{title}, line {error.lineno or 1}"
            self.notes.append(f"{place}: {error.msg}, so none of it can run.")
            return
        self.titles.add(title)
        for node, statement in statements:
            if _imports_numerink(node):
                self.notes.append(f"{statement.place} is left out: numerink holds the answers.")
            else:
                self.statements.append(statement)

    def redefinitions(self, names: Iterable[str]) -> list[str]:
        """Say which definition counts, for each of these names that has several."""
        places = defaultdict(list)
        for statement in self.statements:
            for name in statement.writes if statement.is_definition else ():
                places[name].append(statement.place)
        return [
            f"{name} is defined {len(places[name])} times; the last counts ({places[name][-1]})."
            for name in dict.fromkeys(names)
            if len(places[name]) > 1
        ]

    def needed_for(self, names: Iterable[str]) -> list[Statement]:
        needed = {"*", *names}
        while True:
            chosen = [statement for statement in self.statements if statement.writes & needed]
            wider = needed.union(*(statement.reads for statement in chosen))
            if wider == needed:
                return chosen
            needed = wider

    def describe(self, error: BaseException) -> str:
        """Say what an exception is, and the last line of the student's that it passed through."""
        frames = [one for one in extract_tb(error.__traceback__) if one.filename in self.titles]
        place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
        message = str(error).strip().partition("\n")[0][:200]
        return f"{type(error).__name__}{': ' * bool(message)}{message}{place}"


class Code:
    """What a program defines, once the statements that `names` need have been run."""

    def __init__(self, program: Program, names: Iterable[str]) -> None:
        self.program = program
        self.namespace: dict[str, Any] = {"__name__": "builtins"}  # Dataclasses look it up.
        self.errors: list[str] = []
        for statement in program.needed_for(names):
            try:
                exec(statement.code, self.namespace)
            except (Exception, SystemExit) as error:  # The task may well do without it.
                self.errors.append(program.describe(error))

    def __getitem__(self, name: str) -> Any:
        if name not in self.namespace:
            raise UndefinedError(name)
        return self.namespace[name]

    def run_as_main(self) -> None:
        """Run every statement, as `python FILE` would."""
        namespace = {"__name__": "__main__"}
        for statement in self.program.statements:
            exec(statement.code, namespace)


def _sources(file: Path) -> Iterator[tuple[str, str | bytes]]:
    """Yield a script's text, or each cell of a notebook, under the title that messages use."""
    if file.stat().st_size > LARGEST_FILE:
        raise ValueError
    if file.suffix.lower() != ".ipynb":
        yield file.name, file.read_bytes()
        return
    for number, cell in enumerate(json.loads(file.read_bytes())["cells"], start=1):
        if cell["cell_type"] == "code":
            yield f"{file.name}, cell {number}", _MAGIC.sub(r"\1pass", "".join(cell["source"]))


def _compiled(node: ast.stmt, title: str) -> Statement:
    # Apart from its file, a statement would lose a `from __future__ import annotations`.
    code = compile(ast.Module([node], []), title, "exec", __future__.annotations.compiler_flag)
    writes = {step.argval for step in dis.get_instructions(code) if step.opname in _STORES}
    if not isinstance(node, _DEFINITION):
        writes.update(_changed_by(node))
    reads, place = frozenset(_read_by(code)), f"{title}, line {node.lineno}"
    return Statement(code, place, reads, frozenset(writes), isinstance(node, _DEFINITION))


def _read_by(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _read_by(step.argval)


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    """Yield names that change without being bound, as in `rows.append(row)` and `table[0] = 1`."""
    for node in ast.walk(statement):
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
                | ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.alias("*" as name)
            ):
                yield name


def _imports_numerink(statement: ast.stmt) -> bool:
    modules = []
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return any(module.partition(".")[0] == "numerink" for module in modules)
