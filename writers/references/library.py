"""What every export does first."""

import re
from collections.abc import Iterator

from rsbuild.compiler.bibliography.items import Item, tidy_item, without_local_paths
from rsbuild.compiler.bibliography.library import Library


def exported(library: Library, forbidden: str) -> Iterator[Item]:
    """Each item without local paths, and with an id that is free of the `forbidden` pattern and of no other item."""
    taken = {key.casefold() for key in library if key and not re.search(forbidden, key)}
    used: set[str] = set()
    counts: dict[str, int] = {}
    for key, item in library.items():
        name = stem = re.sub(forbidden, "-", key) or "untitled"
        # BibTeX takes keys that differ only in case for the same key.
        while name.casefold() in used or (name != key and name.casefold() in taken):
            counts[stem] = counts.get(stem, 1) + 1
            name = f"{stem}-{counts[stem]}"
        used.add(name.casefold())
        yield without_local_paths(tidy_item({**item, "id": name}))
