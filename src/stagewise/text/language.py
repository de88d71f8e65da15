"""A reader's language: its messages, and its way of writing numbers and dates."""

import datetime
import io
import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

from stagewise.decoding import decode
from stagewise.messages import translatable
from stagewise.problems import DocumentError, suggest

CATALOGUES = Path(__file__).parent / "catalogues"
MISSING = "–"
MINUS = "−"
NBSP = "\N{NO-BREAK SPACE}"
_WIDE_ENOUGH = Context(prec=700)


class Language:
    """Translates and formats. By convention `say`: `say("{n} tests", n=3)`, `say.number(2.5)`."""

    def __init__(self, code: str, catalogues: Iterable[str] = ()) -> None:
        self.code = code
        self.locale = Locale.parse(code.replace("-", "_"))
        # English dates are written day first, as in 31 December 2026.
        self._date_locale = Locale("en", "GB") if code == "en" else self.locale
        self._point = get_decimal_symbol(self.locale)
        self._messages = NullTranslations()
        self._catalogues = tuple(catalogues)
        for catalogue in self._catalogues:
            self._messages.add_fallback(
                GNUTranslations(io.BytesIO(_compiled(catalogue, self.locale)))
            )

    def __reduce__(self) -> tuple[object, ...]:
        """A compiled catalogue cannot be pickled, so a worker compiles its own."""
        return Language, (self.code, self._catalogues)

    def __call__(self, message: str, /, **values: object) -> str:
        return _fill(self._messages.gettext(message), values)

    def plural(self, one: str, several: str, n: int, /, **values: object) -> str:
        return _fill(self._messages.ngettext(one, several, int(n)), {"n": int(n), **values})

    def number(self, value: float | None, decimals: int = 0, *, signed: bool = False) -> str:
        """Rounds halves away from zero, as on paper, and never writes a minus before a zero."""
        if value is None or math.isnan(value):
            return MISSING
        if math.isinf(value):
            return "∞" if value > 0 else f"{MINUS}∞"
        step = Decimal(1).scaleb(-decimals)
        rounded = Decimal(f"{value:.14g}").quantize(step, ROUND_HALF_UP, _WIDE_ENOUGH)
        sign = MINUS if rounded < 0 else "+" if signed and rounded > 0 else ""
        return sign + f"{abs(rounded):f}".replace(".", self._point)

    def plain(self, value: float | None) -> str:
        """A number that somebody typed, with no digits added: 2.5, 4."""
        if value is None or not math.isfinite(value):
            return self.number(value)
        return self.number(value, len(f"{value:.6f}".rstrip("0").partition(".")[2]))

    def estimate(self, value: float | None) -> str:
        """A number of any size: two decimals, or enough to show two digits of a small one."""
        if value is None or not math.isfinite(value) or value == 0:
            return self.number(value, 2)
        if not 1e-5 <= abs(value) < 1e7:
            mantissa, exponent = f"{value:.2e}".split("e")
            return f"{self.number(float(mantissa), 2)}e{self.number(int(exponent))}"
        return self.number(value, max(2, 1 - math.floor(math.log10(abs(value)))))

    def bounded(self, value: float | None, decimals: int = 2) -> str:
        """A statistic that cannot pass 1. APA style drops its leading zero, given a point."""
        text = self.number(value, decimals)
        return text.replace("0.", ".", 1) if text.lstrip(MINUS).startswith("0.") else text

    def p(self, value: float | None) -> str:
        """A p value for a table, with a further digit where rounding would carry it to .05."""
        if value is None or math.isnan(value):
            return MISSING
        if value < 0.001 or value > 0.999:
            sign, limit = ("<", 0.001) if value < 0.001 else (">", 0.999)
            return f"{sign}{NBSP}{self.bounded(limit, 3)}"
        decimals = 3
        while value < 0.05 <= round(value + 1e-15, decimals) and decimals < 8:
            decimals += 1
        return self.bounded(value, decimals)

    def p_is(self, value: float | None) -> str:
        """A p value for a sentence: "p = .028", "p < .001"."""
        text = self.p(value)
        return f"p{NBSP}{text}" if text[0] in "<>" else f"p{NBSP}={NBSP}{text}"

    def percent(self, value: float | None, decimals: int = 0, *, signed: bool = False) -> str:
        """Writes a value that is already in percent."""
        text = self.number(value, decimals, signed=signed)
        return text if text == MISSING else self("{number}%", number=text)

    def interval(self, low: str, high: str) -> str:
        """Two formatted ends in APA's brackets."""
        return f"[{low}{';' if self._point == ',' else ','}{NBSP}{high}]"

    def date(self, date: datetime.date, *, short: bool = False) -> str:
        return format_date(date, "medium" if short else "long", self._date_locale)

    def join(self, items: Iterable[str], most: int = 12) -> str:
        """A list in a sentence: "a, b and c", with a count in place of a long tail."""
        shown = list(items)
        if len(shown) > most + 1:
            shown[most:] = [self(translatable("{n} more"), n=len(shown) - most)]
        return format_list(shown, locale=self._date_locale)


def _fill(message: str, values: dict[str, object]) -> str:
    """Fills {name} fields. Unlike str.format, a lab's catalogue cannot reach attributes."""
    first, *fields = message.split("{")
    parts = [first]
    for piece in fields:
        name, _, rest = piece.partition("}")
        if name not in values:
            raise DocumentError(
                f'The message "{message}" has the field {{{name}}}, which does not exist. Correct '
                f"it in the catalogue or template in `lab.templates`. {suggest(name, values)}"
            )
        parts += [str(values[name]), rest]
    return "".join(parts)


@cache
def _compiled(catalogue: str, locale: Locale) -> bytes:
    messages = read_po(io.StringIO(catalogue, newline=None), locale, abort_invalid=True)
    messages.charset = "utf-8"
    compiled = io.BytesIO()
    write_mo(compiled, messages)
    return compiled.getvalue()


@cache
def language(code: str = "en", own_catalogue: bytes | None = None) -> Language:
    """Loads a language: the lab's own catalogue first, then the built-in one, then English."""
    built_in = CATALOGUES / f"{code.replace('-', '_').partition('_')[0]}.po"
    catalogues = [decode(own_catalogue)] if own_catalogue else []
    return Language(code, catalogues + ([built_in.read_text("utf-8")] if built_in.exists() else []))
