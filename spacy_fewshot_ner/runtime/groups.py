"""Cuts a stream into groups of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def groups(
    items: Iterable[T], size: Callable[[T], int], budget: int, most: int
) -> Iterator[list[T]]:
    """Close a group once its sizes reach `budget`, or once it has `most` items.

    Nothing is read ahead, so components in a row see the same groups.
    """
    group: list[T] = []
    total = 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= budget or len(group) >= most:
            yield group
            group, total = [], 0
    if group:
        yield group
