"""Each athlete's own address, or why it is in doubt."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from stagewise.rendering.chapter import AthleteTest
from stagewise.spec.decisions import Confirmation
from stagewise.spec.mail import mailbox
from stagewise.text.language import Language

BETWEEN = ", "


def addresses_in(cell: str) -> list[str]:
    """A cell may hold several, as for a junior and a parent. Empty unless all are valid."""
    found = []
    for part in filter(str.strip, re.split(r"[;\r\n]", cell)):
        between = r"(?<=>)[,\s]+" if "<" in part else r"[,\s]+"
        pieces = [part] if mailbox(part) else re.split(between, part)
        found += [mailbox(piece) for piece in pieces if piece]
    valid = {each[1].lower(): each[1] for each in found if each}
    return list(valid.values()) if all(found) else []


def each_address(addresses: str) -> frozenset[str]:
    return frozenset(filter(None, addresses.lower().split(BETWEEN)))


@dataclass(frozen=True)
class Recipient:
    address: str | None
    """One, or several with commas between them. None while there is none, or it is in doubt."""
    choices: tuple[Confirmation, ...] = ()
    """One for each different cell in the data."""
    invalid: tuple[str, ...] = ()

    def doubt(self, say: Language) -> str:
        addresses = [choice.address for choice in self.choices]
        if not addresses and self.invalid:
            return say("“{text}” is not a mail address. Correct the cell.", text=self.invalid[0])
        if not addresses:
            return say("The data hold no mail address for this athlete.")
        if len(addresses) > 1 or self.invalid:
            return say(
                "This athlete has several addresses: {addresses}.",
                addresses=say.join([*addresses, *self.invalid]),
            )
        return say(
            "{address} is also the address of {others}.",
            address=addresses[0],
            others=say.join(self.choices[0].shared_with, most=4),
        )


class AddressBook:
    def __init__(self, athlete_tests: Mapping[tuple[str, str], Sequence[AthleteTest]]) -> None:
        self._typed: dict[tuple[str, str], list[str]] = {}
        self._read: dict[str, list[str]] = {}
        self._owners: dict[str, set[str]] = {}
        for (analysis, subject), tests in athlete_tests.items():
            typed = list(dict.fromkeys(t.email for t in tests if t.email and not t.is_left_out))
            self._typed[analysis, subject] = typed
            self._read |= {cell: addresses_in(cell) for cell in typed}
            for address in (address for cell in typed for address in self._read[cell]):
                self._owners.setdefault(address.lower(), set()).add(subject)

    def recipient(
        self, subject: str, analyses: Iterable[str], confirmed: Sequence[Confirmation]
    ) -> Recipient:
        """Only the report's own analyses count: in another, the same id may be someone else."""
        typed = [text for name in analyses for text in self._typed.get((name, subject), ())]
        cells = (BETWEEN.join(self._read[text]) for text in typed if self._read[text])
        valid = {each_address(addresses): addresses for addresses in cells}
        invalid = tuple(dict.fromkeys(text for text in typed if not self._read[text]))
        choices = tuple(
            Confirmation(
                subject=subject,
                address=address,
                among=tuple(sorted({*invalid, *(each for key in valid for each in key)})),
                shared_with=tuple(
                    sorted({who for a in key for who in self._owners[a]} - {subject})
                ),
            )
            for key, address in valid.items()
        )
        if len(choices) == 1 and not invalid and not choices[0].shared_with:
            return Recipient(choices[0].address, choices)
        for earlier in reversed(confirmed):
            for choice in choices:
                if _settles(earlier, choice):
                    return Recipient(choice.address, choices, invalid)
        return Recipient(None, choices, invalid)


def _settles(earlier: Confirmation, now: Confirmation) -> bool:
    """A further address, or a further athlete on this one, is a new doubt."""
    return (
        each_address(earlier.address) == each_address(now.address)
        and set(now.among) <= set(earlier.among)
        and set(now.shared_with) <= set(earlier.shared_with)
    )
