"""Names that Python code uses and nothing defines, which no test may reach."""

import builtins
import symtable
import warnings


def unbound_names(source: str) -> set[str]:
    """None are known of code that does not compile, or that imports with a star."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tables = [symtable.symtable(source, "<edit>", "exec")]
    except (SyntaxError, ValueError, RecursionError):
        return set()
    used, bound = set[str](), set(dir(builtins))
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if symbol.is_global() and (symbol.is_assigned() or symbol.is_imported()):
                bound.add(symbol.get_name())
            elif symbol.is_global():
                used.add(symbol.get_name())
    return set() if "import *" in source else {name for name in used - bound if not name.startswith("__")}
