"""A long document made of pieces, of which a later build lays out only those that changed."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from stagewise.rendering.pdf import Source, write_pdf

# A piece is no first page, and gets its running head and page numbers from the whole.
_BARE = b"""@page { @top-left { content: none } @bottom-left { content: none }
@bottom-right { content: none } } @page :first { margin-top: 19mm }
.continued .test:first-of-type { margin-top: 0 }"""
_BLANK_PAGE = '<div style="break-before: page"></div>'


@dataclass(frozen=True)
class Pieced:
    """A `Render`. Beside the document, it gives each piece that it made, under the piece's key."""

    path: str
    front: Callable[[], Source]
    pieces: Mapping[str, Callable[[], Source]]
    """The pages that follow the front, by a hash of all that they show."""
    known: Mapping[str, bytes] = field(default_factory=dict)

    def __call__(self) -> dict[str, bytes]:
        made = {
            key: write_pdf(replace(source := make(), css=(*source.css, _BARE)))
            for key, make in self.pieces.items()
            if key not in self.known
        }
        pieces = [self.known.get(key) or made[key] for key in self.pieces]
        return {self.path: _joined(self.front(), pieces), **made}


def _joined(front: Source, contents: list[bytes]) -> bytes:
    if not contents:
        return write_pdf(front)
    import pikepdf

    pieces = [pikepdf.open(io.BytesIO(content)) for content in contents]
    count = sum(len(piece.pages) for piece in pieces)
    start, end, rest = front.html.rpartition("</body>")
    html = start + _BLANK_PAGE * count + end + rest
    whole = pikepdf.open(io.BytesIO(write_pdf(replace(front, html=html))))
    frames = iter(whole.pages[-count:])
    del whole.pages[-count:]
    tags = whole.Root.StructTreeRoot.K[0]
    kept = {page.objgen for page in whole.pages}
    tags.K = [tag for tag in tags.K if tag.Pg.objgen in kept]
    for piece in pieces:
        whole.pages.extend(piece.pages)
        pages = whole.pages[-len(piece.pages) :]
        for page in pages:
            # add_overlay would give it a random name, and each build other bytes.
            frame = _as_artifact(whole, next(frames))
            name = pikepdf.Name(f"/Frame{frame.objgen[0]}")
            page.add_resource(frame, pikepdf.Name.XObject, name)
            page.contents_add(b"q %b Do Q\n" % name.unparse(), prepend=True)
        _adopt_tags(whole, piece, pages)
        _adopt_bookmarks(whole, piece)
    file = io.BytesIO()
    whole.save(
        file,
        deterministic_id=True,
        fix_metadata_version=False,
        object_stream_mode=pikepdf.ObjectStreamMode.generate,
    )
    return file.getvalue()


def _as_artifact(whole: Any, frame: Any) -> Any:
    """A page that holds only its margins, marked as what a screen reader passes over."""
    import pikepdf

    steps = pikepdf.parse_content_stream(frame)
    plain = [step for step in steps if str(step.operator) not in ("BDC", "BMC", "EMC")]
    content = b"/Artifact BMC\n%b\nEMC" % pikepdf.unparse_content_stream(plain)
    names = {"Type": pikepdf.Name.XObject, "Subtype": pikepdf.Name.Form}
    return whole.make_stream(content, BBox=frame.MediaBox, Resources=frame.Resources, **names)


def _adopt_tags(whole: Any, piece: Any, pages: list[Any]) -> None:
    """The structure tree of ISO 32000, 14.7: its elements, and the index from pages to them."""
    root, theirs = whole.Root.StructTreeRoot, whole.copy_foreign(piece.Root.StructTreeRoot)
    for tag in theirs.K[0].K:
        tag.P = root.K[0]
        root.K[0].K.append(tag)
    index = root.ParentTree.Nums
    for page in pages:
        elements = theirs.ParentTree.Nums[2 * page.StructParents + 1]
        page.StructParents = index[-2] + 1
        index.extend([page.StructParents, elements])


def _adopt_bookmarks(whole: Any, piece: Any) -> None:
    """They go under the front's last heading of the second level."""
    import pikepdf

    with whole.open_outline() as outline, piece.open_outline(strict=True) as theirs:
        siblings = outline.root[-1].children[-1].children
        for item in theirs.root:
            page, *view = item.destination
            target = pikepdf.Array([whole.copy_foreign(page), *view])
            siblings.append(pikepdf.OutlineItem(item.title, target))
