"""Each athlete's own address, or why it is in doubt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from stagewise.spec.decisions import Confirmation
from stagewise.spec.mail import mailbox
from stagewise.study import Study
from stagewise.text.language import Language


@dataclass(frozen=True)
class Recipient:
    address: str | None
    """None while there is none, or it is in doubt."""
    choices: tuple[Confirmation, ...] = ()
    """One for each valid address in the data."""
    invalid: tuple[str, ...] = ()

    def doubt(self, say: Language) -> str:
        addresses = [choice.address for choice in self.choices]
        if not addresses and self.invalid:
            return say("“{text}” is not one mail address. Correct the cell.", text=self.invalid[0])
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
    def __init__(self, study: Study) -> None:
        self._typed: dict[tuple[str, str], list[str]] = {}
        self._owners: dict[str, set[str]] = {}
        for (analysis, subject), tests in study.athlete_tests().items():
            typed = list(dict.fromkeys(t.email for t in tests if t.email and not t.is_left_out))
            self._typed[analysis, subject] = typed
            for _, address in filter(None, map(mailbox, typed)):
                self._owners.setdefault(address.lower(), set()).add(subject)

    def recipient(
        self, subject: str, analyses: Iterable[str], confirmed: Sequence[Confirmation] = ()
    ) -> Recipient:
        """Only the report's own analyses count: in another, the same id may be someone else."""
        typed = [text for name in analyses for text in self._typed.get((name, subject), ())]
        valid = {address.lower(): address for _, address in filter(None, map(mailbox, typed))}
        invalid = tuple(dict.fromkeys(text for text in typed if not mailbox(text)))
        choices = tuple(
            Confirmation(
                subject=subject,
                address=address,
                among=tuple(sorted([*valid, *invalid])),
                shared_with=tuple(sorted(self._owners[key] - {subject})),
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
        earlier.address.lower() == now.address.lower()
        and set(now.among) <= set(earlier.among)
        and set(now.shared_with) <= set(earlier.shared_with)
    )
