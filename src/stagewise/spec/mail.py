"""The `mail` section: the lab's mail server, and what a mail says."""

import ipaddress
import re
from typing import Any, Literal, Self

import idna
from pydantic import Field, field_validator, model_validator

from stagewise.spec.base import Label, Settings

PASSWORD_VARIABLE = "STAGEWISE_MAIL_PASSWORD"
FIELD = re.compile(r"\{(\w*)\}")
_USUAL_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = rf"{_ATOM}(?:\.{_ATOM})*@\w[\w-]*(?:\.\w[\w-]*)+"
_MAILBOX = re.compile(rf"(?:mailto:)?({_ADDRESS})|([^<>@]*)<({_ADDRESS})>", re.IGNORECASE)


def mailbox(text: str) -> tuple[str, str] | None:
    """The name and address in `a@example.org` or `Ann <a@example.org>`. None for anything else."""
    text = text.strip()
    match = len(text) < 500 and text.isprintable() and _MAILBOX.fullmatch(text)
    if not match:
        return None
    user, _, domain = (match[1] or match[3]).partition("@")
    # A mail program would decode =?…?= into another address.
    if not user.isascii() or "=?" in user:
        return None
    try:
        return (match[2] or "").strip(' "'), f"{user}@{ascii_domain(domain)}"
    except UnicodeError:
        return None


def ascii_domain(domain: str) -> str:
    """Raises UnicodeError. Python's own codec would make weiß.example into weiss.example."""
    return domain.lower() if domain.isascii() else idna.encode(domain, uts46=True).decode()


class Mail(Settings):
    """How `stagewise send` reaches athletes. The password comes from STAGEWISE_MAIL_PASSWORD."""

    host: str | None = None
    """The lab's SMTP server. `--drafts` needs none."""
    port: int | None = Field(None, ge=1, le=65535)
    """Default: 587 for `starttls`, 465 for `tls`, and 25 for `none`."""
    security: Literal["starttls", "tls", "none"] = "starttls"
    """How the connection is encrypted. `none` is only for a server on the same machine."""
    user: Label | None = None
    """The name to log in with, if the server asks for one."""
    sender: str | None = Field(None, alias="from")
    """The lab's address, as in `lab@example.org` or `The Lab <lab@example.org>`."""
    subject: str | None = None
    """The subject line, in place of the built-in one. `{name}` and `{lab}` are filled in."""
    text: str | None = None
    """The mail's text, in place of the built-in one. `{name}` and `{lab}` are filled in."""

    @property
    def chosen_port(self) -> int:
        return self.port or _USUAL_PORTS[self.security]

    @model_validator(mode="before")
    @classmethod
    def _no_password(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and "password" in keys:
            raise ValueError(
                "A password must not stand in a file. Remove it, and set the environment "
                f"variable {PASSWORD_VARIABLE}."
            )
        return keys

    @field_validator("sender")
    @classmethod
    def _one_address(cls, sender: str) -> str:
        if not mailbox(sender):
            raise ValueError("`from` must be one address, as in `The Lab <lab@example.org>`.")
        return sender

    @field_validator("subject", "text")
    @classmethod
    def _known_fields(cls, text: str) -> str:
        if unknown := [name for name in FIELD.findall(text) if name not in ("name", "lab")]:
            raise ValueError(f"{{{unknown[0]}}} cannot be filled in. Use {{name}} or {{lab}}.")
        return text

    @model_validator(mode="after")
    def _encrypted(self) -> Self:
        if self.security == "none" and self.host and not _is_this_machine(self.host):
            raise ValueError(
                "`security: none` would send health data unencrypted, so it is only for a server "
                "on this machine. Use `starttls` or `tls`."
            )
        return self


def _is_this_machine(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
