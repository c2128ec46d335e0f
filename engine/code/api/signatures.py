"""Whether a call that was right for one signature is still right for another."""

import re
from collections.abc import Sequence

from repotell.engine.code.languages import Family
from repotell.engine.code.outline import Definition, Parameter

_PLAIN_TYPE = re.compile(r"(?:Promise<)?(?:string|number|boolean|int|float|bool|array|null|undefined|void)(?:\[\])?>?")
_REORDERED = "optional arguments are in another order, so give them by name"
_ANYTHING = frozenset({"any", "Object", "object", "void*"})
_NOISE = re.compile(
    r"/\*.*?\*/|@\w+(\([^)]*\))?|'\w+\s*,?|\b(const|dyn|final|restrict|struct|enum|mut(?= self))\b|\w+(::|\.)"
)


def breakage(family: Family, old: Sequence[Definition], new: Sequence[Definition]) -> tuple[Definition, str] | None:
    """The first old overload that no new one can stand in for, with the reason."""
    if family.redefines:
        old, new = _in_force(old), _in_force(new)
    if not new or not all(map(_is_called, new)):
        return None
    for before in filter(_is_called, old):
        reasons = [_reason(family, before, after) for after in new]
        if all(reasons):
            return before, reasons[0] if len(new) == 1 and len(old) == 1 else "one of its overloads is gone"
    return None


def _in_force(definitions: Sequence[Definition]) -> Sequence[Definition]:
    """The last, unless they are a stub's overloads, which come in any order."""
    is_stub = any(mark.endswith("overload") for found in definitions[-1:] for mark in found.decorators)
    return definitions if is_stub else definitions[-1:]


def _is_called(definition: Definition) -> bool:
    attribute = any(
        re.search(r"property|\.(setter|deleter)|\.(command|group)\b", mark) for mark in definition.decorators
    )
    return definition.parameters is not None and not attribute and not definition.signature.startswith(("get ", "set "))


def _given(family: Family, definition: Definition) -> list[Parameter]:
    """The parameters that a caller supplies."""
    listed = list(definition.parameters or ())
    bound = family.explicit_self and definition.kind == "method" and "@staticmethod" not in definition.decorators
    return listed[1:] if bound and listed and listed[0].kind != "rest" else listed


def _reason(family: Family, old: Definition, new: Definition) -> str:
    before, after = _given(family, old), _given(family, new)
    kinds = {parameter.kind for parameter in after}
    ordered = [parameter for parameter in after if parameter.kind in ("positional", "either")]
    named = {parameter.name: parameter for parameter in after if parameter.kind in ("keyword", "either")}
    by_name = family.named_arguments and not re.fullmatch(r"__(?!init__|call__|new__)\w+", old.name)
    if by_name and (lost := _lost_names(before, after)):
        return "; ".join(f"no longer takes `{name}`" for name in lost)
    supplied = set[int]()
    for place, was in enumerate(before):
        now = None
        if not family.typed and by_name and _is_private(was):
            continue
        if was.kind in ("rest", "keywords"):
            if was.kind not in kinds and was.name != "...":
                return f"no longer takes `{was.name or '...'}`"
            continue
        if was.kind != "keyword":
            now = ordered[place] if place < len(ordered) else None
            if now is None and "rest" not in kinds:
                return f"`{was.name}` must now be given by name" if was.name in named else _dropped(was, place)
        if by_name and was.kind != "positional" and not was.name.startswith("_"):
            if was.name in named and was.kind == "either" and named[was.name] is not now:
                return _REORDERED if was.optional else f"`{was.name}` is in another position"
            if was.name not in named and ("keywords" not in kinds or now):
                return _renamed(was, now, before) if now else _dropped(was, place)
        if now := now or named.get(was.name):
            supplied.add(id(now))
            if was.optional and not now.optional and (not family.loose_arguments or _excludes_undefined(now)):
                shifted = any(other.name and other.name == now.name and not other.optional for other in before)
                return f"`{now.name}` is in another position" if shifted else f"`{now.name}` is now required"
            if was.name != now.name and family.loose_arguments and any(other.name == was.name for other in after):
                return f"`{was.name}` is in another position"
            if differs(family, was.type, now.type, old, new, returned=False):
                which = f"`{now.name}`" if now.name else f"argument {place + 1}"
                return f"{which} is now `{now.type}`, not `{was.type}`"
    for now in after:
        documented = family.loose_arguments and re.search(rf"\[{re.escape(now.name)}[\]=]", new.doc)
        forwarded = any(was.kind in ("rest", "keywords") for was in before) and not family.typed
        if id(now) not in supplied and not (now.optional or documented or forwarded):
            return f"needs a new argument, `{now.name or now.type}`"
    return _other_reason(family, old, new)


def _is_private(parameter: Parameter) -> bool:
    """As `*_` and `_parent=None` are: callers were never meant to supply them."""
    may_be_left_out = parameter.optional or parameter.kind in ("rest", "keywords")
    return may_be_left_out and parameter.name.lstrip("*").startswith("_") and not parameter.name.startswith("__")


def _lost_names(before: Sequence[Parameter], after: Sequence[Parameter]) -> list[str]:
    """The arguments that are gone with nothing new in their place. Those behind them shift, which is no other cause."""
    if any(parameter.kind in ("rest", "keywords") for parameter in after):
        return []
    old, new = ({parameter.name for parameter in side} for side in (before, after))
    replaced = {
        was.name for was, now in zip(before, after, strict=False) if was.kind != "keyword" and now.name not in old
    }
    named = (was.name for was in before if was.kind in ("keyword", "either") and not was.name.startswith("_"))
    return [name for name in named if name and name not in new and name not in replaced]


def _excludes_undefined(parameter: Parameter) -> bool:
    """Plain JavaScript lets any argument be left out. TypeScript does not."""
    return bool(parameter.type) and "void" not in parameter.type


def _other_reason(family: Family, old: Definition, new: Definition) -> str:
    if differs(family, old.returns, new.returns, old, new, returned=True):
        return f"returns `{new.returns or 'nothing'}`, not `{old.returns or 'nothing'}`"
    before, after = (found.signature.partition("(")[0].split() for found in (old, new))
    if old.kind == "method" and "static" in before and "static" not in after:
        return "is no longer static"
    if "unsafe" in after and "unsafe" not in before and family.self_type:
        return "is now unsafe"
    was_async, is_async = "async" in before, "async" in after
    if was_async != is_async and family.async_changes_calls and "Future" not in old.returns + new.returns:
        return "is now async" if is_async else "is no longer async"
    return ""


def _dropped(parameter: Parameter, place: int) -> str:
    return f"no longer takes `{parameter.name}`" if parameter.name else f"no longer takes argument {place + 1}"


def _renamed(was: Parameter, now: Parameter, before: Sequence[Parameter]) -> str:
    if was.name == now.name:
        return f"`{was.name}` can no longer be given by name"
    known = any(parameter.name == now.name for parameter in before)
    return f"no longer takes `{was.name}`" if known else f"takes `{now.name}` in place of `{was.name}`"


def differs(family: Family, was: str, now: str, old: Definition, new: Definition, *, returned: bool) -> bool:
    """Only where the text alone shows it: a type may have been widened in ways that take a compiler to see."""
    if was == now or (family.inferred_types and not (was and now)):
        return False
    if not family.typed:
        old_kinds, new_kinds = (set(re.split(r"\s*\|\s*", kind.replace("?", "null|"))) for kind in (was, now))
        plain = not family.unchecked_types and all(map(_PLAIN_TYPE.fullmatch, old_kinds | new_kinds)) and was != "void"
        return plain and not (new_kinds <= old_kinds if returned else old_kinds <= new_kinds)
    if family.raw_types and not ("<" in was and "<" in now and "?" not in was + now):
        was, now = was.partition("<")[0], now.partition("<")[0]  # raw types and wildcards take a compiler to compare
    was, now = plain_type(family, was, old), plain_type(family, now, new)
    if _has_other_outside(was, now, old, new):
        return True
    if returned:
        return was != now and was not in ("", "void", "Object", "object") and not _is_generic(was + " " + now, old, new)
    return was != now and now not in _ANYTHING and not _is_generic(now, new)


def _has_other_outside(was: str, now: str, old: Definition, new: Definition) -> bool:
    """Whether one wraps the other, as `Result<Entry<T>, E>` does `Entry<T>`, whatever `T` may be."""
    outer, inner = (was, now) if len(was) > len(now) else (now, was)
    wrapper = outer.partition("<")[0]
    return "<" in inner and outer.startswith(f"{wrapper}<{inner}") and not _is_generic(wrapper, old, new)


def plain_type(family: Family, kind: str, definition: Definition) -> str:
    kind = re.sub(r"\bSelf\b", definition.owner.rpartition(".")[2], _NOISE.sub("", kind)).replace("interface{}", "any")
    for spelling, plain in family.type_spellings:
        kind = re.sub(spelling, plain, kind)
    if family.self_type and kind.startswith(f"{definition.owner}<"):
        kind = kind.partition("<")[0]
    return "".join(kind.split()).replace("<>", "").rstrip("?")


def _is_generic(kind: str, *definitions: Definition) -> bool:
    # They are declared after the name or, as in Java, standing alone. Those in `List<String> names()` are none.
    declared = (
        re.search(rf"(?:^|\s|\b{re.escape(found.name)})[<\[](.*)[>\]]", found.signature.partition("(")[0])
        for found in definitions
    )
    variables = {word for match in declared if match for word in re.findall(r"(?:^|,)\s*(\w+)", match[1])}
    return "impl" in kind or any(word in variables or len(word) == 1 for word in re.findall(r"\w+", kind))
