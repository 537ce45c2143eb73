"""From scores of spans to the best tree (CKY), and from a tree to its labelled spans."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from advsup.syntax.tree import Tree

CHAIN = "+"


def span_labels(tree: Tree) -> dict[tuple[int, int], str]:
    """Label each span. A chain of only children becomes one label, such as `S+VP`."""
    labels: dict[tuple[int, int], str] = {}
    for label, start, end in tree.spans():
        above = labels.get((start, end))
        labels[start, end] = f"{above}{CHAIN}{label}" if above else label
    return labels


def best_splits(gains: NDArray[np.float32]) -> NDArray[np.int64]:
    """Find where the best binary tree splits each span.

    `gains[b, i, j]` is the worth of span i:j of sentence b. Both arrays are
    (batch, words + 1, words + 1).
    """
    best = gains.copy()
    splits = np.zeros(gains.shape, dtype=np.int64)
    posts = gains.shape[1]
    for width in range(2, posts):
        starts = np.arange(posts - width)
        middles = starts[:, None] + np.arange(1, width)
        halves = best[:, starts[:, None], middles] + best[:, middles, starts[:, None] + width]
        best[:, starts, starts + width] += halves.max(-1)
        splits[:, starts, starts + width] = starts + 1 + halves.argmax(-1)
    return splits


def build_tree(
    leaves: Sequence[Tree],
    splits: NDArray[np.int64],
    chosen: NDArray[np.int64],
    labels: Sequence[str],
) -> Tree:
    """Follow one sentence's splits. `chosen[i, j]` indexes `labels`; 0 means no phrase."""

    def nodes(start: int, end: int) -> tuple[Tree, ...]:
        if end - start == 1:
            inside: tuple[Tree, ...] = (leaves[start],)
        else:
            middle = int(splits[start, end])
            inside = nodes(start, middle) + nodes(middle, end)
        if chosen[start, end]:
            for label in reversed(labels[chosen[start, end]].split(CHAIN)):
                inside = (Tree(label, inside),)
        return inside

    return nodes(0, len(leaves))[0]
