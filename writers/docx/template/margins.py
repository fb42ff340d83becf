"""A template's headers and footers, without the fields that name its author."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy

from lxml import etree

from rsbuild.writers.docx.archive import RELATIONSHIPS, Archive, Relationships
from rsbuild.writers.docx.template.reading import Element, Package, W, bad_template, parse, serialised, value_of

_PERSONAL_FIELDS = {"AUTHOR", "LASTSAVEDBY", "USERNAME", "USERINITIALS", "USERADDRESS", "FILENAME", "DOCPROPERTY"}
_IMAGE_TYPES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "emf": "x-emf", "wmf": "x-wmf"}


class Margin:
    """A header or footer, with its pictures and web links."""

    def __init__(self, package: Package, name: str) -> None:
        self.root = package.xml(name)
        self._links = Relationships()
        self._images: dict[str, bytes] = {}
        _blank_personal_fields(self.root)
        # A template often starts life as one of our own drafts.
        for paragraph in self.root.findall(W + "p"):
            if value_of(paragraph, f"pPr/{W}pStyle") == "DraftMark":
                self.root.remove(paragraph)
        if not len(self.root):
            etree.SubElement(self.root, W + "p")
        links = package.links(name)
        for element in list(self.root.iter()):
            for attribute, id in element.items():
                if attribute.startswith(f"{{{RELATIONSHIPS}}}") and id:
                    self._relink(package, element, attribute, *links.get(id, ("", "")))

    def _relink(self, package: Package, element: Element, attribute: str, kind: str, target: str) -> None:
        extension = target.rpartition(".")[2].lower()
        if kind == "hyperlink":
            element.set(attribute, self._links.add(kind, target))
        elif kind == "image" and extension in _IMAGE_TYPES:
            data = _without_metadata(package.read(target))
            name = f"media/template-{hashlib.sha256(data).hexdigest()[:16]}.{extension}"
            self._images[name] = data
            element.set(attribute, self._links.add(kind, name))
        elif element.tag == W + "hyperlink":
            del element.attrib[attribute]
        else:
            # An embedded object or a linked file could be anything. A picture's extension has a fallback beside it.
            holder = next(element.iterancestors("{*}ext", W + "r"), element)
            if holder.getparent() is not None:
                holder.getparent().remove(holder)

    def is_blank(self) -> bool:
        content = (W + "instrText", W + "fldSimple", W + "drawing", W + "pict")
        return not "".join(self.root.itertext()).strip() and next(self.root.iter(*content), None) is None

    def add_to(self, archive: Archive, name: str, first_paragraphs: str) -> None:
        root = deepcopy(self.root)
        root[:0] = parse(first_paragraphs)
        archive.add_word_part(
            name, "header" if root.tag == W + "hdr" else "footer", serialised(root), links=self._links
        )
        for image, data in self._images.items():
            archive.add("word/" + image, "image/" + _IMAGE_TYPES[image.rpartition(".")[2]], data)


def read_margins(
    package: Package, links: Mapping[str, tuple[str, str]], sections: Iterable[Element]
) -> dict[tuple[str, str], Margin]:
    """By kind and type of page. None if all are blank, so that the style's own are used."""
    margins = {}
    for reference in (each for section in sections for each in section):
        kind, target = links.get(reference.get(f"{{{RELATIONSHIPS}}}id"), ("", ""))
        if kind in ("header", "footer") and (place := (kind, reference.get(W + "type", "default"))) not in margins:
            margins[place] = Margin(package, target)
    return {} if all(margin.is_blank() for margin in margins.values()) else margins


def _blank_personal_fields(root: Element) -> None:
    """Take out the fields and content controls that repeat the template's author, company or path."""
    for field in list(root.iter(W + "fldSimple")):
        if _is_personal(field.get(W + "instr", "")):
            field.getparent().remove(field)
    for control in list(root.iter(W + "sdt")):
        if value_of(control, f"sdtPr/{W}alias").lower() in ("author", "company", "manager"):
            for text in control.iter(W + "t"):
                text.text = ""
    for runs in list(_complex_fields(root)):
        if _is_personal("".join(text.text or "" for run in runs for text in run.iter(W + "instrText"))):
            for run in runs:
                run.clear()


def _complex_fields(root: Element) -> Iterator[list[Element]]:
    opened: list[int] = []
    runs = list(root.iter(W + "r"))
    for index, run in enumerate(runs):
        for mark in run.findall(W + "fldChar"):
            if mark.get(W + "fldCharType") == "begin":
                opened.append(index)
            elif mark.get(W + "fldCharType") == "end" and opened:
                yield runs[opened.pop() : index + 1]


def _is_personal(instruction: str) -> bool:
    return bool(_PERSONAL_FIELDS.intersection(instruction.upper().split()[:1]))


def _without_metadata(image: bytes) -> bytes:
    from rsbuild.compiler.figures import pixels
    from rsbuild.compiler.figures.picture import BadPicture

    try:
        if image.startswith(pixels.PNG_SIGNATURE):
            return pixels.read_png(image).data
        return pixels.read_jpeg(image).data if image.startswith(pixels.JPEG_SIGNATURE) else image
    except BadPicture as fault:
        raise bad_template(f"has a picture in its header or footer that {fault.reason}") from fault
