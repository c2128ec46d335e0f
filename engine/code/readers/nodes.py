"""Steps through the trees of grammars that name few of their fields."""

from tree_sitter import Node


def child(node: Node, *types: str) -> Node | None:
    return next((found for found in node.children if found.type in types), None)


def after(node: Node, token: str) -> Node | None:
    """The first named child that follows a token."""
    found = child(node, token)
    while found and (not found.is_named or found.is_extra):
        found = found.next_sibling
    return found
