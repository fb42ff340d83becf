"""Does every reference file load whole? Run `python -m conformance.references [CORPUS]`.

Each file is read as it is and in five other saved forms. A form passes if it gives the number of records that
SOURCES.txt states, with no finding, and the same items as the same text in plain UTF-8. Then every library of the
corpus is exported and read back, here and by pandoc.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from conformance.corpus import corpus_parser, reference_files
from rsbuild.compiler.bibliography.formats import read_bibliography
from rsbuild.compiler.bibliography.items import Item, tidy_item
from rsbuild.compiler.bibliography.references import merge
from rsbuild.compiler.bibliography.rows import item_from_row, row_from_item
from rsbuild.compiler.inputs import decode
from rsbuild.writers.references import write_bib, write_enw, write_ris

HEADER = "Provider: An Invented Database\nContent: text/plain; 10 results, sent to reader@example.org\n\n"
FORMS: dict[str, Callable[[str], bytes]] = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252", "replace"),
    "stray header": lambda text: (HEADER + text).encode(),
}
PRINTED = (
    "title",
    "authors",
    "editors",
    "year",
    "container",
    "volume",
    "issue",
    "pages",
    "publisher",
    "place",
    "doi",
    "url",
)


def load(data: bytes) -> list[Item]:
    references, findings = read_bibliography(decode(data, "references"))
    return [] if findings else [reference.item for reference in references]


def check_forms(folder: Path) -> bool:
    stated = re.findall(r"(?m)^  (\S+\.\w+) .*? (\d+) records", (folder / "SOURCES.txt").read_text("utf-8"))
    print(f"{'file':28}{'stated':>7}{'as is':>7}", *(f"{form:>13}" for form in FORMS))
    passed = bool(stated)
    for name, count in stated:
        data = (folder / name).read_bytes()
        text, cells = decode(data, name).text, []
        passed &= len(load(data)) == int(count)
        for form, save in FORMS.items():
            twin = save(text).decode("cp1252") if form == "Windows-1252" else text
            items = load(save(text))
            same = len(items) == int(count) and items == load(twin.encode())
            passed &= same
            cells.append(f"{len(items)}{'' if same else ' WRONG'}")
        print(f"{name:28}{count:>7}{len(load(data)):>7}", *(f"{cell:>13}" for cell in cells))
    return passed


def printed_fields(item: Mapping[str, Any]) -> list[str]:
    """What a reference list shows of an item, without the differences of case, spacing and quotes that pandoc makes."""
    row = row_from_item(item)
    for field in ("authors", "editors"):
        row[field] = " ".join(f"{name['given']} {name['family']}" for name in row.get(field, ()))
    return [re.sub(r"[\s'\"‘’“”]", "", row[field]).lower() for field in PRINTED]


def read_by_pandoc(data: bytes, reader: str) -> list[Item]:
    done = subprocess.run(["pandoc", "-f", reader, "-t", "csljson"], input=data, capture_output=True, check=True)
    return [tidy_item(item) for item in json.loads(done.stdout)]


def check_round_trips(corpus: Path) -> bool:
    items = [item for file in reference_files(corpus) for item in merge(read_bibliography(file)[0])[0].values()]
    library = {f"k{index}": item | {"id": f"k{index}"} for index, item in enumerate(items)}
    whole = sum(item_from_row(row_from_item(item)) == item for item in items)
    print(f"\n{len(items)} records. Unchanged through a ledger row: {whole}")
    print(f"With the same {', '.join(PRINTED)} after an export:")
    for write, reader in ((write_ris, "ris"), (write_bib, "biblatex"), (write_enw, "")):
        ((name, data),) = write(library).files.items()
        readings = {"here": load(data)}
        if reader and shutil.which("pandoc"):
            readings["in pandoc"] = read_by_pandoc(data, reader)
        counts = (
            f"{sum(printed_fields(item) == printed_fields(library[item['id']]) for item in back)} {where}"
            for where, back in readings.items()
        )
        print(f"  {name}: {', '.join(counts)}")
    return whole == len(items)


def main() -> int:
    corpus = corpus_parser(__doc__).parse_args().corpus
    return 0 if all([check_forms(corpus / "references"), check_round_trips(corpus)]) else 1


if __name__ == "__main__":
    sys.exit(main())
