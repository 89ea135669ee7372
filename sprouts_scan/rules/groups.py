"""Union-find over the numbers 0 .. count - 1."""


class Groups:
    def __init__(self, count: int) -> None:
        self._parent = list(range(count))

    def leader(self, item: int) -> int:
        """The lowest member of the item's group."""
        parent = self._parent
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    def join(self, a: int, b: int) -> None:
        low, high = sorted((self.leader(a), self.leader(b)))
        self._parent[high] = low
