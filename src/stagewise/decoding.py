"""The one place where a user's bytes become text."""

WINDOWS_1252 = "cp1252"
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


def encoding_of(content: bytes, code_page: str = WINDOWS_1252) -> str:
    import chardet

    found = chardet.detect(
        content,
        include_encodings=(*_UNICODE, code_page),
        no_match_encoding=code_page,
        max_bytes=len(content) + 1,
        compat_names=False,
    )
    return found["encoding"] or code_page


def decode(content: bytes, code_page: str = WINDOWS_1252) -> str:
    """Raises UnicodeDecodeError where the bytes are neither Unicode nor of this code page."""
    return content.decode(encoding_of(content, code_page))
