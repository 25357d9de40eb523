"""Run a cell in this Python, with no kernel."""

import ast


def run_cell(text, names, origin="<cell>"):
    """Run `text` among `names`, and return the value of its last line, or None if that is not an expression."""
    code = ast.parse(text)
    last = (
        code.body.pop().value
        if code.body and isinstance(code.body[-1], ast.Expr)
        else ast.parse("None", mode="eval").body
    )
    exec(compile(code, origin, "exec"), names)
    return eval(compile(ast.Expression(last), origin, "eval"), names)
