"""Read a learner's code: its check, its placeholders and the line that failed."""

import ast
import inspect
import linecache
import traceback
from dataclasses import dataclass
from types import CodeType


@dataclass(frozen=True)
class Check:
    """A statement `ml.check("name", answer)`, with the answer as it was typed."""

    name: str
    answer: str
    line: int


@dataclass(frozen=True)
class Line:
    """A line of a cell or a file."""

    filename: str
    number: int

    def __str__(self) -> str:
        return f"{f'Line {self.number}:':<9} {linecache.getline(self.filename, self.number).strip()}"


def as_check(statement: ast.stmt) -> Check | None:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="check") | ast.Name("check"), positional, keywords)):
            given = dict(zip(["name", "answer"], positional, strict=False)) | {k.arg: k.value for k in keywords}
            match given:
                case {"name": ast.Constant(str(name)), "answer": answer}:
                    return Check(name, ast.unparse(answer), statement.lineno)
    return None


def final_check(text: str) -> Check | None:
    """The check with which the text of an exercise's cell ends, if it does."""
    statements = parse(text).body
    return as_check(statements[-1]) if statements else None


def parse(text: str) -> ast.Module:
    """The syntax tree, which is empty if the text is not Python."""
    try:
        return ast.parse(text)
    except SyntaxError:
        return ast.Module([], [])


def parse_file(filename: str) -> ast.Module:
    return parse("".join(linecache.getlines(filename)))


def code_of(answer: object) -> CodeType | None:
    """The code of a function that was written in Python, beneath any decorators."""
    return getattr(inspect.unwrap(answer), "__code__", None) if callable(answer) else None


def names_in(code: CodeType) -> list[str]:
    """The global names and attributes that the code uses, in its comprehensions and inner functions too."""
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for part in inner for name in names_in(part))]


def failing_line(error: BaseException | None, filename: str) -> Line | None:
    """The last line that ran in the given cell or file."""
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    numbers = [number for frame, number in frames if frame.f_code.co_filename == filename]
    return Line(filename, numbers[-1]) if numbers and linecache.getline(filename, numbers[-1]) else None


def placeholders(code: CodeType) -> list[Line]:
    """Where the cell or file holds `...` other than as an index: from this function down, and then above it."""
    nodes = list(ast.walk(parse_file(code.co_filename)))
    indices = {part for node in nodes if isinstance(node, ast.Subscript) for part in ast.walk(node.slice)}
    dots = {node.lineno for node in set(nodes) - indices if isinstance(node, ast.Constant) and node.value is ...}
    return [Line(code.co_filename, number) for number in sorted(dots, key=lambda n: (n < code.co_firstlineno, n))]


def statements_beside(line: Line) -> list[int]:
    """The lines on which a function's statements start, if this is one of them."""
    functions = (node for node in ast.walk(parse_file(line.filename)) if isinstance(node, ast.FunctionDef))
    bodies = ([statement.lineno for statement in function.body] for function in functions)
    return next((body for body in bodies if line.number in body), [])
