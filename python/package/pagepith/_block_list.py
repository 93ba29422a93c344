"""The type of the `blocks` attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._native import Block


def _mark_modified(method: Callable[..., Any]) -> Any:
    def call_method(self: BlockList, *args: Any, **kwargs: Any) -> Any:
        self.is_modified = True
        return method(self, *args, **kwargs)

    return call_method


class BlockList(list[Block]):
    """The list that a `blocks` attribute returns on every read, until a caller modifies it.

    Indexing the attribute thus takes constant time, and a modification never changes its owner.
    """

    is_modified = False

    __delitem__ = _mark_modified(list.__delitem__)
    __iadd__ = _mark_modified(list.__iadd__)
    __imul__ = _mark_modified(list.__imul__)
    __setitem__ = _mark_modified(list.__setitem__)
    append = _mark_modified(list.append)
    clear = _mark_modified(list.clear)
    extend = _mark_modified(list.extend)
    insert = _mark_modified(list.insert)
    pop = _mark_modified(list.pop)
    remove = _mark_modified(list.remove)
    reverse = _mark_modified(list.reverse)
    sort = _mark_modified(list.sort)
