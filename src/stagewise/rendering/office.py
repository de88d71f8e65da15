"""What Word and Excel files share."""

import io
import re
import shutil
import zipfile

_PROPERTIES = "docProps/core.xml"
_DATES = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")


def undated(content: bytes) -> bytes:
    """Their writers stamp them with the clock, which would make every build's bytes differ."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as dated,
        # Higher levels take twice as long, for a tenth less.
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
    ):
        for name in dated.namelist():
            with dated.open(name) as source, archive.open(name, "w") as part:
                if name == _PROPERTIES:
                    part.write(_DATES.sub(b"", source.read()))
                else:
                    shutil.copyfileobj(source, part)
    return file.getvalue()
