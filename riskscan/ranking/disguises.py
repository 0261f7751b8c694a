"""Source files that a pull request's own changes would take out of the ranking."""

from collections.abc import Sequence

from riskscan.git.objects import BlobReader
from riskscan.git.patches import FileDiff
from riskscan.source.measure import is_binary


def as_text(diff: FileDiff, blobs: BlobReader) -> FileDiff | None:
    """A diff for a file that git calls binary only because of a NUL, or because of what it was before.

    It replaces every line. The lines that stay are then matched as moved ones are, and count for nothing.
    """
    new = blobs.read(diff.new_blob) if diff.new_blob else None
    if new is None or len(new) > blobs.largest:
        return None
    try:
        new.decode()
    except UnicodeDecodeError:
        if is_binary(new):
            return None
    old = (blobs.read(diff.old_blobs[0]) if diff.old_blobs[0] else None) or b""
    removed, added = _lines(old), _lines(new)
    head = b"\n@@ -%d,%d +%d,%d @@" % (bool(removed), len(removed), bool(added), len(added))
    return diff._replace(patch=b"\n-".join((head, *removed)) + b"\n+".join((b"", *added)))


def _lines(content: bytes) -> Sequence[bytes]:
    return content.removesuffix(b"\n").split(b"\n") if content else []
