"""What a column can be taken for, and what each column of a table is taken for now."""

from dataclasses import dataclass

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.patterns import FIELD, matching
from stagewise.data.meanings import families
from stagewise.data.table import Column, Table
from stagewise.measures import MEASURES
from stagewise.messages import translatable

ROLES = {
    "subject": translatable("Athlete's id"),
    "name": translatable("Athlete's name"),
    "test": translatable("Test or time point"),
    "date": translatable("Date of the test"),
    "order_by": translatable("Order of tests"),
    "intensity": translatable("Load"),
    "lactate": translatable("Lactate"),
    **{key: measure.title for key, measure in MEASURES.items() if key in Layout.model_fields},
    "role": translatable("Rest, stage or recovery"),
    "rest": translatable("Resting lactate"),
    "recovery": translatable("Lactate after the test"),
    "recovery_time": translatable("Time since the test ended"),
    "stage_duration": translatable("Length of a stage"),
    "last_stage_duration": translatable("Length of the last stage"),
    "email": translatable("E-mail address"),
    "birth_date": translatable("Date of birth"),
    "sex": translatable("Sex"),
    "group": translatable("Group"),
    "mass": translatable("Body mass"),
    "max_heart_rate": translatable("Maximal heart rate"),
    "heart_rate_limit": translatable("Heart rate limit"),
    "vo2max": translatable("Maximal oxygen uptake"),
    "stop_reason": translatable("Reason for stopping"),
    "stroke": translatable("Swimming stroke"),
    "cart": translatable("Cart's file"),
    "max_cart": translatable("Cart's file of a maximal test"),
    "cart_start": translatable("Start in the cart's file"),
    "comment": translatable("Comment for the athlete"),
    "private_note": translatable("Note for staff"),
    "lt1_by_hand": translatable("LT1 set by hand"),
    "lt2_by_hand": translatable("LT2 set by hand"),
    "measures": translatable("Only printed, for each stage"),
    "details": translatable("Only printed, for each test"),
}
"""Every key of a lactate analysis that names a column."""

FOR_SEVERAL = ("measures", "details")


@dataclass(frozen=True)
class Heading:
    """A column or, in a wide table, all the columns of one pattern."""

    name: str
    """As the spec would name it."""
    columns: list[Column]
    roles: list[str]

    @property
    def title(self) -> str:
        return " … ".join(dict.fromkeys([self.columns[0].name, self.columns[-1].name]))


def named_columns(settings: Layout) -> list[tuple[str, str]]:
    """Each role that the spec gives, with its column or pattern."""
    given = ((role, getattr(settings, role)) for role in ROLES)
    return [
        (role, name)
        for role, names in given
        for name in (names if role in FOR_SEVERAL else filter(None, [names]))
    ]


def columns_named(table: Table, name: str) -> list[Column]:
    if FIELD.search(name):
        found = matching(table, name)
        return [column for text, column in found if any(map(str.isdigit, text))]
    return list(filter(None, [table.find(name)]))


def spelt_like(pattern: str, settings: Layout) -> str:
    """Where the headings count the stages, they do so in every pattern."""
    return pattern.replace("{intensity}", "{stage}") if "{stage}" in settings.lactate else pattern


def headings(table: Table, settings: Layout) -> list[Heading]:
    """In the table's order."""
    found: dict[str, Heading] = {}
    for role, name in named_columns(settings):
        if columns := columns_named(table, name):
            found.setdefault(columns[0].name, Heading(name, columns, [])).roles.append(role)
    taken = {column.name for heading in found.values() for column in heading.columns}
    patterns = families(table.columns) if FIELD.search(settings.lactate) else {}
    for pattern, members in patterns.items():
        if taken.isdisjoint(members):
            columns = [table.columns[name] for name in members]
            found[columns[0].name] = Heading(spelt_like(pattern, settings), columns, [])
            taken |= members.keys()
    found |= {n: Heading(n, [column], []) for n, column in table.columns.items() if n not in taken}
    return [found[name] for name in table.columns if name in found]
