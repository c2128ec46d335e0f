"""Reads one definition's calls, assignments and results. A node with the role `x` goes to the method `on_x`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from tree_sitter import Node

from repotell.engine.code.dispatch.syntax import (
    SELF,
    Body,
    Call,
    Closure,
    Collection,
    Name,
    Setting,
    Store,
    Terms,
    syntax,
)
from repotell.engine.code.languages import Family
from repotell.engine.code.outline import CALLABLE, Definition

_ARGUMENT_LISTS = ("argument_list", "arguments", "value_arguments", "literal_value", "field_initializer_list")
_NOT_TARGETS = ("modifier", "modifiers", "attribute_list", "decorator")
_NOTED_TYPE = re.compile(r"@(?:var +([^\n$]+)|type +\{(.+)\})")
_GLANCE = 80  # bytes of a statement that show whether it fails


@cache
def _handlers() -> dict[str, Callable[["BodyReader", Node, Setting], Terms]]:
    return {kind: getattr(BodyReader, f"on_{role}") for role, kinds in syntax().roles.items() for kind in kinds}


def _on_self(name: str) -> Terms:
    """A new term each time, since what a term stands for is remembered wherever it is used."""
    return (Name(name, (Name("self"),)),)


def _child(node: Node, *fields: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, fields)), None)


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def _arm(setting: Setting, fails: bool) -> Setting:
    if fails:
        return setting | Setting.FAILURE
    return setting | (Setting.INNER_BRANCH if Setting.BRANCH in setting else Setting.BRANCH)


class BodyReader:
    def __init__(self, source: bytes, traits: Family, own: Definition, ending_at: Mapping[int, Sequence[Definition]]):
        """`ending_at` gives the file's functions and types by their last line."""
        self._source, self._traits, self._own, self._ending_at = source, traits, own, ending_at
        self._handlers = _handlers()
        self._entered = False
        self._body = Body()
        self._closure_results: Terms = ()
        self._bound: dict[str, Terms] = {}

    def read(self, node: Node) -> Body:
        self._body.results += self._walk(node, Setting.PLAIN)
        for parameter in self._own.parameters or ():  # some grammars have no list of them
            self._body.variables.setdefault(parameter.name.lstrip("$"), [Store(type=parameter.type)])
        return self._body

    def _walk(self, node: Node, setting: Setting) -> Terms:
        if handler := self._handlers.get(node.type):
            return handler(self, node, setting)
        return self._all(node.named_children, setting)

    def _all(self, nodes: Iterable[Node | None], setting: Setting) -> Terms:
        return tuple([term for node in nodes if node for term in self._walk(node, setting)])

    def _text(self, node: Node | None) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def _glance(self, node: Node) -> str:
        return self._source[node.start_byte : min(node.end_byte, node.start_byte + _GLANCE)].decode(errors="replace")

    def _starts_with(self, pattern: str, node: Node) -> bool:
        return bool(re.match(pattern, self._glance(node)))

    def on_nothing(self, node: Node, setting: Setting) -> Terms:
        return ()

    def on_name(self, node: Node, setting: Setting) -> Terms:
        text = self._text(node)
        if text in self._bound:
            return self._bound[text]
        if text.startswith("@"):
            return _on_self(text.lstrip("@"))
        if self._traits.bare_calls and node.type == "identifier" and text not in self._body.variables:
            return self._called((Name(text),), [], node, setting)
        return (Name(text.lstrip("$")),)

    def on_member(self, node: Node, setting: Setting) -> Terms:
        parts = _parts(node)
        if len(parts) < 2:
            return self._all(parts, setting)
        return (Name(self._word(parts[-1]), self._walk(parts[0], setting)),)

    def _word(self, node: Node) -> str:
        return self._text(node).lstrip("$.?:").partition("<")[0]

    def on_call(self, node: Node, setting: Setting) -> Terms:
        if not (parts := _parts(node)):
            return ()
        if self._starts_with(syntax().patterns.fails, node):
            setting |= Setting.FAILURE
        if self._traits.bare_calls and (named := re.fullmatch(r"method\(:(\w+[?!]?)\)", self._glance(node))):
            return _on_self(named[1])
        receiver, name = _child(node, "receiver", "object", "scope"), _child(node, "method", "name")
        head = name or _child(node, "function", "constructor", "type") or parts[0]
        callee: Terms
        if receiver:
            callee = (Name(self._word(name) if name else "call", self._walk(receiver, setting)),)
        elif head.type == "identifier":
            callee = (Name(self._text(head)),)
        else:
            callee = self._walk(head, setting)
        given = [argument for part in parts if part not in (receiver, head) for argument in self._listed(part)]
        for method in callee if given else ():
            if isinstance(method, Name) and method.receiver and method.text in syntax().methods.iterating:
                return self._iterated(method, given, head, setting)
        return self._called(callee, given, head, setting)

    def _iterated(self, method: Name, given: list[Node], head: Node, setting: Setting) -> Terms:
        """`jobs.each { |job| job.run }` and `jobs.each(&:run)` both call `run` on what `jobs` holds."""
        closure, self._closure_results = given[-1], ()
        if (listed := _child(closure, "parameters", "parameter")) and (first := (_parts(listed) or [listed])[0]):
            self._store(self._targets(first), Store(method.receiver or ()))
        called = self._called((method,), given, head, setting)
        if self._text(closure).startswith("&:"):
            return self._called((Name(self._text(closure)[2:], method.receiver),), [], closure, setting | Setting.LOOP)
        if method.text in syntax().methods.mapping and self._closure_results:
            return (Collection(self._closure_results),)
        return called

    def on_operation(self, node: Node, setting: Setting) -> Terms:
        """Ruby's `jobs << job` keeps its right side."""
        sides = [self._walk(part, setting) for part in _parts(node)]
        if len(sides) == 2 and self._text(_child(node, "operator")) == "<<":
            self._store(sides[0], Store((Collection(sides[1]),)))
        return tuple(term for side in sides for term in side)

    def _listed(self, node: Node) -> list[Node]:
        if node.type == "call_suffix":
            return [argument for part in _parts(node) for argument in self._listed(part)]
        return _parts(node) if node.type in _ARGUMENT_LISTS else [node]

    def _called(self, callee: Terms, given: list[Node], head: Node, setting: Setting) -> Terms:
        calls, before = self._body.calls, len(self._body.calls)
        arguments = tuple((self._label(node), self._walk(node, setting & ~Setting.TEST)) for node in given)
        call = Call(callee, arguments, head.end_point[0] + 1, setting)
        # A closure among the arguments runs only once it has been handed over.
        sooner = [one for one in calls[before:] if Setting.CLOSURE not in one.setting or Setting.CLOSURE in setting]
        later = [one for one in calls[before:] if Setting.CLOSURE in one.setting and Setting.CLOSURE not in setting]
        calls[before:] = [*sooner, call, *later]
        for term in callee:
            if isinstance(term, Name) and term.receiver and arguments and term.text in syntax().methods.keeping:
                # `this.add(x)` is a method of its own, and does not make `this` a list.
                holders = tuple(one for one in term.receiver if not (isinstance(one, Name) and one.text in SELF))
                self._store(holders, Store((Collection(arguments[-1][1]),)))
        return (call,)

    def _label(self, node: Node) -> str:
        is_labelled = self._handlers.get(node.type) is BodyReader.on_labelled and len(_parts(node)) > 1
        return self._text(node.named_child(0)).strip(".:'\"") if is_labelled else ""

    def on_labelled(self, node: Node, setting: Setting) -> Terms:
        values = self._all(_parts(node)[-1:], setting)
        if not node.type.endswith("argument"):
            self._body.fields.setdefault(self._label(node), []).append(Store(values))
        return values

    def on_first(self, node: Node, setting: Setting) -> Terms:
        parts = _parts(node)
        if [part.type for part in parts] == ["this", "identifier"]:  # a method that is named by a symbol
            return _on_self(f"[{self._text(parts[1])}]")
        self._all(parts[1:], setting)
        return self._all(parts[:1], setting)

    def on_collection(self, node: Node, setting: Setting) -> Terms:
        return (Collection(self._all(node.named_children, setting)),)

    def on_test(self, node: Node, setting: Setting) -> Terms:
        self._all(node.named_children, setting)
        return ()

    def on_assignment(self, node: Node, setting: Setting) -> Terms:
        declared = _child(node, "type") or (node.parent and _child(node.parent, "type"))
        parts = [part for part in _parts(node) if part != declared and not part.type.endswith(_NOT_TARGETS)]
        if not parts:
            return ()
        target = _child(node, "left", "name", "pattern", "declarator", "property") or parts[0]
        if target.type == "variable_declaration" and not _child(target, "type") and len(named := _parts(target)) == 2:
            target, declared = named  # the name with its type
        declared = declared or next((part for part in parts if part.type == "type_annotation"), None)
        if target.type == "property_element":  # the name with its value
            target, *parts = _parts(target)
        values = self._all((part for part in parts if part.start_byte >= target.end_byte), setting | Setting.KEPT)
        written = self._noted_type(node) or self._text(declared)
        is_element = self._handlers.get(target.type) is BodyReader.on_first
        kept = (Collection(values),) if is_element and not self._traits.loose_arguments else values
        if self._hides_its_maker(name := self._text(target), values):
            self._bound[name] = values
        else:
            self._store(self._targets(target), Store(kept, written, node.end_point[0] + 1))
        return values

    def _hides_its_maker(self, name: str, values: Terms) -> bool:
        """As in `let globs = globs(args)`, where the name means the variable only from then on."""
        callees = (term for value in values if isinstance(value, Call) for term in value.callee)
        is_called = any(isinstance(term, Name) and term.receiver is None and term.text == name for term in callees)
        return is_called and self._own.kind in CALLABLE and name not in self._body.variables

    def _noted_type(self, node: Node) -> str:
        """As a comment gives it, in PHP's `@var list<Job>` or JavaScript's `@type {Job[]}`."""
        statement = node.parent if node.parent and node.parent.type == "expression_statement" else node
        comment = statement.prev_named_sibling
        noted = _NOTED_TYPE.search(self._text(comment)) if comment and comment.type == "comment" else None
        return noted[1] or noted[2] if noted else ""

    def on_alias(self, node: Node, setting: Setting) -> Terms:
        parts = _parts(node)
        values = self._all(parts[:1], setting)
        self._store(self._targets(parts[-1]), Store(values))
        return values

    def _targets(self, node: Node) -> Terms:
        """The names that an assignment or a pattern binds."""
        if node.type == "identifier":
            return (Name(self._text(node)),)
        if self._handlers.get(node.type) in (None, BodyReader.on_collection):
            kind = _child(node, "type")
            return tuple(term for part in _parts(node) if part != kind for term in self._targets(part))
        return self._walk(node, Setting.PLAIN)

    def _store(self, targets: Terms, store: Store) -> None:
        for target in targets:
            if isinstance(target, Name):
                kept = self._body.variables if target.receiver is None else self._body.fields
                kept.setdefault(target.text, []).append(replace(store, holder=target.receiver or ()))

    def on_parameters(self, node: Node, setting: Setting) -> Terms:
        for parameter in _parts(node):
            parts = [part for part in _parts(parameter) if "modifier" not in part.type] or [parameter]
            name = _child(parameter, "name", "pattern", "declarator", "left") or parts[0]
            default = _child(parameter, "value", "right", "default_value")
            declared = _child(parameter, "type") or next((part for part in parts if part.type.endswith("_type")), None)
            if name != declared:
                self._store(self._targets(name), Store(self._all([default], Setting.BRANCH), self._text(declared)))
        return ()

    def on_function(self, node: Node, setting: Setting) -> Terms:
        if not node.named_child_count:  # a keyword of the same name
            return ()
        row = node.start_point[0] + 1
        ending = self._ending_at.get(node.end_point[0] + 1, ())
        defined = [found for found in ending if found.start_line <= row <= found.line + 1]
        is_own = not self._entered and any(found is self._own for found in defined)
        inner = [found for found in defined if found.qualified != self._own.qualified and found.line >= row]
        if inner and not is_own:
            return (Closure(inner[-1]),)
        self._entered = True
        name = _child(node, "name")
        parts = [part for part in _parts(node) if part != name]
        if is_own:
            self._all(parts[:-1], setting)
            return self._all(parts[-1:], setting)
        if self._own.kind in CALLABLE and self._is_put_away(node):
            setting |= Setting.LATER
        inside = (setting | Setting.CLOSURE) & ~Setting.KEPT
        self._all(parts[:-1], inside)
        self._closure_results = self._all(parts[-1:], inside)
        return (Closure(None),)

    def _is_put_away(self, closure: Node) -> bool:
        holder = closure.parent
        while holder and holder.type not in self._handlers and holder.type not in _ARGUMENT_LISTS:
            holder = holder.parent
        if not holder or holder.type.endswith("argument"):
            return False
        return self._handlers.get(holder.type) in (
            BodyReader.on_result,
            BodyReader.on_labelled,
            BodyReader.on_collection,
        )

    def on_block(self, node: Node, setting: Setting) -> Terms:
        parts, is_closure = _parts(node), self._traits.bare_calls and node.type == "block"  # as in Ruby's `{ }`
        if is_closure:
            setting |= Setting.CLOSURE
        self._all(parts[:-1], setting)
        last = self._all(parts[-1:], setting)
        if is_closure:
            self._closure_results = last
        return last

    def on_branch(self, node: Node, setting: Setting) -> Terms:
        if not (parts := _parts(node)):
            return ()
        condition = _child(node, "condition") or parts[0]
        self._all([_child(node, "initializer")], setting)
        self._walk(condition, setting | Setting.TEST)
        arms = [part for part in parts if part not in (condition, _child(node, "initializer"))]
        values: Terms = ()
        for arm in arms:
            fails = self._ends_in_failure(arm) or (
                arm == arms[0] and self._starts_with(syntax().patterns.failed, condition)
            )
            is_next_test = (
                self._handlers.get((_parts(arm) or [arm])[-1].type if "else" in arm.type else arm.type)
                is BodyReader.on_branch
            )
            values += self._walk(arm, setting if is_next_test and arm != arms[0] else _arm(setting, fails))
        return values

    def _ends_in_failure(self, node: Node) -> bool:
        while self._handlers.get(node.type) is BodyReader.on_block and (parts := _parts(node)):
            node = parts[-1]
        return self._starts_with(syntax().patterns.fails, node)

    def on_case(self, node: Node, setting: Setting) -> Terms:
        parts = _parts(node)
        fails = bool(parts) and self._starts_with(syntax().patterns.fails, parts[0])
        self._all(parts[:-1], _arm(setting, fails))
        return self._all(parts[-1:], _arm(setting, fails))

    def on_match(self, node: Node, setting: Setting) -> Terms:
        *tested, arms = _parts(node)
        subject, outer = self._all(tested, setting), self._bound
        values: Terms = ()
        for arm in _parts(arms):
            self._bound = outer | self._bindings(_child(arm, "pattern"), subject)
            values += self._walk(arm, setting)
        self._bound = outer
        return values

    def _bindings(self, pattern: Node | None, subject: Terms) -> dict[str, Terms]:
        """`job` in `Some(job)` is the subject, and in `Step::Build(job)` what that variant holds."""
        if not pattern or not (parts := _parts(pattern)):
            return {}
        if pattern.type == "match_pattern":
            return self._bindings(parts[0], subject)
        if pattern.type != "tuple_struct_pattern" or len(parts) != 2 or self._text(parts[0]) == "Err":
            return {}
        held = subject if self._text(parts[0]) in ("Some", "Ok") else self._walk(parts[0], Setting.PLAIN)
        if parts[1].type == "tuple_struct_pattern":
            return self._bindings(parts[1], held)
        names = self._targets(parts[1])
        return {name.text: held for name in names if isinstance(name, Name) and len(names) == 1}

    def on_variant(self, node: Node, setting: Setting) -> Terms:
        self._store((Name(self._text(_child(node, "name"))),), Store(type=self._text(_child(node, "body"))))
        return ()

    def on_loop(self, node: Node, setting: Setting) -> Terms:
        parts = _parts(node)
        target, source = _child(node, "left", "pattern", "name"), _child(node, "right", "value")
        if not target and len(parts) == 3 and parts[0].type == "variable_declaration":
            target, source = parts[:2]
        if node.type == "foreach_statement" and not target and len(parts) == 3:
            source, target = parts[0], (_parts(parts[1])[-1] if parts[1].type == "pair" else parts[1])
        if target and source:
            store = Store(self._walk(source, setting), self._text(_child(node, "type")))
            self._store(self._targets(target), store)
            parts = [part for part in parts if part not in (target, source)]
        self._all(parts, setting | Setting.LOOP)
        return ()

    def on_result(self, node: Node, setting: Setting) -> Terms:
        values = self._all(node.named_children, setting)
        if Setting.CLOSURE not in setting:
            self._body.results += values
        return ()

    def on_handler(self, node: Node, setting: Setting) -> Terms:
        return self.on_test(node, setting | Setting.FAILURE)

    def on_cleanup(self, node: Node, setting: Setting) -> Terms:
        return self.on_test(node, setting | Setting.CLEANUP)

    def on_failure(self, node: Node, setting: Setting) -> Terms:
        return self.on_test(node, setting | Setting.FAILURE)
