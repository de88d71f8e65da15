"""Which mails were about which of today's tests, through corrected dates, labels and ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from stagewise.output.mailed_tests import readings_text
from stagewise.rendering.chapter import AthleteTest
from stagewise.spec.decisions import MailedTest, Mailing

TestKey = tuple[str, str, str]
"""A test's analysis, subject and label."""
# Three of five: a test stays itself when its date and two readings are corrected in one save.
_LEAST_SHARE = 0.6
_LEAST_READINGS = 3


@dataclass(eq=False)
class Mention:
    """A test as one mail knew it."""

    mail: Mailing
    then: MailedTest
    now: AthleteTest | None = None
    """None where it has left the data."""


class History:
    def __init__(
        self, mails: Iterable[Mailing], tests: Mapping[tuple[str, str], Sequence[AthleteTest]]
    ) -> None:
        self.of_test: dict[TestKey, list[Mention]] = defaultdict(list)
        """From first to latest."""
        self.of_mail = {mail.id: [Mention(mail, t) for t in mail.tests or ()] for mail in mails}
        self._analyses = {analysis for analysis, _ in tests}
        present = {(*whose, test.label): test for whose, own in tests.items() for test in own}
        unplaced: dict[tuple[str, str], list[Mention]] = defaultdict(list)
        for mention in (mention for each in self.of_mail.values() for mention in each):
            for analysis in self._analyses_for(mention.then):
                key = analysis, mention.mail.subject, mention.then.label
                if key in present and not _label_is_reused(mention.then, present[key]):
                    self._place(mention, key, present[key])
            for clue in () if mention.now else _clues_of(mention):
                unplaced[clue].append(mention)
        if unplaced:
            self._place_corrected(present, unplaced)
        if len(self._analyses) > 1:
            self._share_between_analyses(present)

    def last_told(self, mention: Mention) -> Mention:
        """The latest test whose results the same mail gave for the same analysis."""
        own = (m for m in self.of_mail[mention.mail.id] if m.then.analysis == mention.then.analysis)
        return [each for each in own if each.then.results][-1]

    def _share_between_analyses(self, present: Mapping[TestKey, AthleteTest]) -> None:
        """A test that a further analysis reads too is no new one."""
        for key, test in present.items():
            for other in () if key in self.of_test else sorted(self._analyses):
                twin = other, key[1], key[2]
                if twin in self.of_test and present[twin].readings == test.readings:
                    then = MailedTest(analysis=key[0], label=test.label)
                    self.of_test[key] = [Mention(m.mail, then, test) for m in self.of_test[twin]]

    def _analyses_for(self, then: MailedTest) -> Iterable[str]:
        """A renamed analysis may be any."""
        return [then.analysis] if then.analysis in self._analyses else self._analyses

    def _place(self, mention: Mention, key: TestKey, test: AthleteTest) -> None:
        mention.now = test
        self.of_test[key].append(mention)

    def _place_corrected(
        self,
        present: Mapping[TestKey, AthleteTest],
        unplaced: Mapping[tuple[str, str], list[Mention]],
    ) -> None:
        """Looks for each mailed test that has gone among the tests that no mail names."""
        order = {mail: at for at, mail in enumerate(self.of_mail)}
        pairs = []
        for key, test in present.items():
            if key not in self.of_test:
                readings, date = readings_text(test), str(test.date or "")
                clues = _clues(key[1], date, readings, test.email or "")
                for mention in dict.fromkeys(m for clue in clues for m in unplaced.get(clue, ())):
                    then, share = mention.then, _share(mention.then.readings, readings)
                    same_day = date and (mention.mail.subject, then.date) == (key[1], date)
                    # By its readings, it is known in another analysis too.
                    is_own = key[0] in self._analyses_for(then)
                    if share >= _LEAST_SHARE or (same_day and is_own):
                        pairs.append(((share, is_own), mention, key))
        for _, mention, key in sorted(pairs, key=lambda pair: pair[0], reverse=True):
            if not mention.now:
                self._place(mention, key, present[key])
                self.of_test[key].sort(key=lambda each: order[each.mail.id])


def _label_is_reused(then: MailedTest, now: AthleteTest) -> bool:
    """As when one file is filled in anew for each test, or next season has its own "pre"."""
    date = str(now.date or "")
    may_differ = then.date != date if then.date and date else not then.label
    return may_differ and not is_same_test(then.readings, readings_text(now))


def _clues_of(mention: Mention) -> Iterator[tuple[str, str]]:
    mail, then = mention.mail, mention.then
    return _clues(mail.subject, then.date, then.readings, mail.address)


def _clues(subject: str, date: str, readings: str, address: str) -> Iterator[tuple[str, str]]:
    """One of these must agree too, since in a large squad two curves are alike by chance."""
    clues = {"subject": subject, "date": date, "readings": readings, "address": address.lower()}
    return ((name, text) for name, text in clues.items() if text)


def is_same_test(readings: str, other: str) -> bool:
    return _share(readings, other) >= _LEAST_SHARE


def _share(then: str, now: str) -> float:
    """How much of two tests' readings is the same."""
    before, after = set(then.split()), set(now.split())
    return len(before & after) / max(len(before), len(after), _LEAST_READINGS)
