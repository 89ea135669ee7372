"""A drawing as beads on strings, which can be moved without ever making a crossing."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Complex = NDArray[np.complex128]
Indices = NDArray[np.int_]

# Lengths are in gaps: the distance at which two lines stop pushing each other apart.
LONGEST_LINK = 0.6
SHORTEST_LINK = 0.25
# A bead and a link that each move by less than half their distance cannot pass each other.
SAFE_SHARE = 0.4


@dataclass(frozen=True)
class Contacts:
    """Each `bead` is near a `link` that it is no end of: `offset` from the place at `share` of its length."""

    bead: Indices
    link: Indices
    share: NDArray[np.float64]
    offset: Complex


@dataclass
class Strings:
    """`beads` are x + iy, with the dots first. Each chain lists the beads of one edge from end to end."""

    beads: Complex
    chains: list[list[int]]
    dot_count: int

    @cached_property
    def links(self) -> Indices:
        return np.array([link for chain in self.chains for link in pairwise(chain)], int).reshape(-1, 2)

    def contacts(self) -> Contacts:
        """Every bead and link that are less than a gap apart."""
        starts, ends = self.beads[self.links.T]
        reach = 1 + np.abs(ends - starts).max(initial=0) / 2
        near = _tree(self.beads).sparse_distance_matrix(
            _tree((starts + ends) / 2), reach, output_type="ndarray"
        )
        bead, link = near["i"], near["j"]
        along, from_start = (ends - starts)[link], self.beads[bead] - starts[link]
        share = np.clip((from_start / along).real, 0, 1)
        offset = from_start - share * along
        kept = (np.abs(offset) < 1) & (self.links[link, 0] != bead) & (self.links[link, 1] != bead)
        return Contacts(bead[kept], link[kept], share[kept], offset[kept])

    def safe_steps(self, contacts: Contacts) -> NDArray[np.float64]:
        """How far all the beads may move at once."""
        room = np.ones(len(self.beads))
        for beads in (contacts.bead, *self.links[contacts.link].T):
            np.minimum.at(room, beads, np.abs(contacts.offset))
        return SAFE_SHARE * room

    def restrung(self) -> Strings:
        """With beads added to long links, and taken from short ones where straightening those is safe."""
        safe, old = self.safe_steps(self.contacts()).tolist(), self.beads.tolist()
        beads, chains = old[: self.dot_count], []
        for chain in self.chains:
            kept = [chain[0]]
            for step, (before, bead, after) in enumerate(zip(chain, chain[1:], chain[2:], strict=False), 1):
                is_spare = kept[-1] == before and len(kept) + len(chain) - step > 4
                is_spare = is_spare and abs(old[after] - old[before]) < 2 * SHORTEST_LINK
                if not (is_spare and abs((old[before] + old[after]) / 2 - old[bead]) < safe[bead]):
                    kept.append(bead)
            inner = []
            for a, b in pairwise([*kept, chain[-1]]):
                parts = int(abs(old[b] - old[a]) / LONGEST_LINK) + 1
                inner += [old[a] + (old[b] - old[a]) * part / parts for part in range(parts)]
            chains.append([chain[0], *range(len(beads), len(beads) + len(inner) - 1), chain[-1]])
            beads += inner[1:]
        return Strings(np.array(beads), chains, self.dot_count)


def _tree(beads: Complex) -> KDTree:
    return KDTree(np.column_stack([beads.real, beads.imag]))
