"""What a pickle from `storing` calls as it loads. It runs in the browser, whose Python is not the build's."""

import builtins
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np

Namespace = dict[str, Any]


class Column(np.ndarray[Any, Any]):
    """What is left of a pandas column: its values and its name."""

    name: object = None


def column(values: np.ndarray[Any, Any], name: object) -> Column:
    named = values.view(Column)
    named.name = name
    return named


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def functions_at(source: str, name: str, line: int) -> list[CodeType]:
    """The code of the functions of that name that start on that line. Only lambdas can be more than one."""
    compiled = compile(source, "<lesson>", "exec")
    return [code for code in nested_code(compiled) if (code.co_name, code.co_firstlineno) == (name, line)]


def new_function(
    source: str, name: str, line: int, index: int, namespace: Namespace, cells: dict[str, CellType]
) -> FunctionType:
    code = functions_at(source, name, line)[index]
    namespace["__builtins__"] = builtins  # NumPy's C code imports through the globals of its caller
    return FunctionType(code, namespace, closure=tuple(cells[variable] for variable in code.co_freevars))


def fill_function(function: FunctionType, state: tuple[Namespace, Namespace]) -> None:
    used_globals, attributes = state
    function.__globals__.update(used_globals)
    for name, value in attributes.items():
        setattr(function, name, value)


def new_cell() -> CellType:
    return CellType()


def fill_cell(cell: CellType, contents: tuple[object]) -> None:
    [cell.cell_contents] = contents


def new_class(statement: str, name: str, namespace: Namespace, used_globals: Namespace) -> object:
    if name not in namespace:  # a class that its own helpers name is asked for twice
        namespace.update(used_globals)
        exec(statement, namespace)
    return namespace[name]
