"""All that is offered for a spec and its folder."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from stagewise.analyses.lactate.compute.analyse import lactate_results
from stagewise.build import Analysed
from stagewise.page.offers.file_offers import file_offers, sheet_offers, unread_files
from stagewise.page.offers.folder import table_of
from stagewise.page.offers.offer import Offer
from stagewise.page.offers.spec_file import SpecFile
from stagewise.page.offers.table_offers import column_offers, order_offer, time_point_offer
from stagewise.problems import InputError, Problem
from stagewise.text.language import Language


def find_offers(
    file: SpecFile,
    listing: Collection[str],
    last: Analysed | None,
    problems: Sequence[Problem],
    say: Language,
) -> list[Offer]:
    """`last` is the latest study that could be used, and `problems` why the spec now gives none."""
    tables = list(last.study.inputs.values()) if last else []
    trouble = [*problems, *(doubt.problem for table in tables for doubt in table.doubts)]
    trouble += last.study.unreadable if last else ()
    troubled = {problem.place.file for problem in trouble if problem.place}
    earlier = {sheet for table in tables for sheet in table.sheets()} if trouble else set()
    offers = [
        *file_offers(file, unread_files(file, listing, last.run.inputs if last else ()), say),
        *sheet_offers(file, troubled, earlier, say),
    ]
    for name in file.step_tests:
        with suppress(InputError):
            offers += _in_table(file, name, None if problems else last, problems, say)
    return _merged(offers)


def _in_table(
    file: SpecFile, name: str, current: Analysed | None, problems: Sequence[Problem], say: Language
) -> Iterator[Offer]:
    settings = file.step_tests[name]
    table = current.study.inputs[name] if current else table_of(file, name)
    yield from column_offers(file, name, table, say)
    if current and settings.order:
        recorded = lactate_results(current.study.results)[name].recorded
        waiting = (
            test.test
            for tests in recorded.values()
            for test in tests
            if test.excluded is None and any(d.cause == "unplaced_test" for d in test.doubts)
        )
        yield from (time_point_offer(file, name, label, say) for label in dict.fromkeys(waiting))
    is_unordered = table.find(settings.test or "") and not (settings.order or settings.order_by)
    if is_unordered and any(problem.place == settings.place("test") for problem in problems):
        yield order_offer(file, name, table, say)


def _merged(offers: list[Offer]) -> list[Offer]:
    """The sports in one file share its columns, so one press serves them all."""
    by_words: dict[tuple[str, ...], Offer] = {}
    for offer in offers:
        first = by_words.setdefault(words := (offer.text, *offer.choices), offer)
        by_words[words] = replace(
            first,
            choices={key: {**first.choices[key], **edits} for key, edits in offer.choices.items()},
            leave={**first.leave, **offer.leave},
            meanwhile={**first.meanwhile, **offer.meanwhile},
        )
    return list(by_words.values())
