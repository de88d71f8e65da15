"""A test's result as bytes, and back: its arrays, then itself and its details as compressed JSON.

The test itself, its samples and their places are stored as references. A stored result therefore
still names the right cells after the rows have moved, and holds no name or comment.
"""

import dataclasses
import json
import sys
import zlib
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any, cast

import numpy as np

from stagewise.analyses.lactate.compute.results import Details, TestResult
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.table import Floats
from stagewise.problems import Place

# Fifty times a usual result. A damaged cache could otherwise unpack to any size.
_MOST_BYTES = 1_000_000
_DAMAGE = (ValueError, LookupError, TypeError, OverflowError, RecursionError, zlib.error)


def stored(result: TestResult, test: StepTest) -> bytes:
    """The result as bytes. Raises TypeError where it holds something that cannot be stored."""
    numbers = {id(part): number for number, part in enumerate(_parts_of(test)) if part is not None}
    floats = bytearray()

    def plain(value: Any) -> Any:
        if value is None or isinstance(value, str | float | int):
            return value
        if id(value) in numbers:
            return {"part": numbers[id(value)]}
        if isinstance(value, tuple):
            return [plain(item) for item in value]
        if isinstance(value, Mapping):
            return {"keys": [*map(plain, value)], "values": [*map(plain, value.values())]}
        if isinstance(value, np.ndarray) and value.dtype == float and value.ndim == 1:
            floats.extend(value.astype("<f8").tobytes())
            return {"floats": len(value), "end": len(floats) // 8}
        if isinstance(value, Place) or not dataclasses.is_dataclass(value):
            raise TypeError(f"A {type(value).__name__} cannot be stored.")
        kind = value.__class__
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if isinstance(value, StepTest):
            changed = {name: v for name, v in fields.items() if v is not getattr(test, name)}
            return {"changed": plain(changed)}
        return {"class": f"{kind.__module__} {kind.__name__}", "fields": plain((*fields.values(),))}

    streams = b"".join(
        zlib.compress(json.dumps(plain(half), separators=(",", ":")).encode(), 1)
        for half in (dataclasses.replace(result, details=Details()), result.details)
    )
    return (len(floats) // 8).to_bytes(8) + floats + streams


def restored(content: bytes, test: StepTest, afresh: Callable[[], TestResult]) -> TestResult:
    """`afresh` stands in where the content is damaged."""
    try:
        floats = np.frombuffer(content, "<f8", int.from_bytes(content[:8]), offset=8)
        brief, rest = _unpacked(content[8 + floats.nbytes :], floats, test)
        details = _Packed(rest, floats, test, afresh)
        return cast(TestResult, dataclasses.replace(brief, details=details))
    except _DAMAGE:
        return afresh()


@dataclasses.dataclass
class _Packed:
    """Passes for `Details`, and unpacks them when first asked."""

    content: bytes
    floats: Floats
    test: StepTest
    afresh: Callable[[], TestResult]

    @cached_property
    def _details(self) -> object:
        content, self.content = self.content, b""
        try:
            return _unpacked(content, self.floats, self.test)[0]
        except _DAMAGE:
            return self.afresh().details

    def __getattr__(self, name: str) -> object:
        if name not in Details.__dataclass_fields__:
            raise AttributeError(name)
        return getattr(self._details, name)


def _unpacked(content: bytes, floats: Floats, test: StepTest) -> tuple[Any, bytes]:
    """The first stream's value, and the bytes after it."""
    parts = _parts_of(test)

    def rebuilt(node: dict[str, Any]) -> Any:
        if "class" in node:
            return _result_class(node["class"])(*_tuples(node["fields"]))
        if "part" in node:
            return parts[node["part"]]
        if "keys" in node:
            return dict(zip(_tuples(node["keys"]), _tuples(node["values"]), strict=True))
        if "floats" in node:
            return floats[node["end"] - node["floats"] : node["end"]]
        return dataclasses.replace(test, **node["changed"])

    stream = zlib.decompressobj()
    value = json.loads(stream.decompress(content, _MOST_BYTES), object_hook=rebuilt)
    return value, stream.unused_data


def _parts_of(test: StepTest) -> list[object]:
    parts: list[object] = [test, test.place, test.vo2max_place]
    for sample in test.samples:
        parts += [sample, sample.place, sample.intensity_place, *sample.measure_places.values()]
    return parts


def _tuples(values: list[Any]) -> tuple[Any, ...]:
    """Every test has the same few words, such as its methods' names, so they are kept once."""
    return tuple(
        [_tuples(v) if type(v) is list else sys.intern(v) if type(v) is str else v for v in values]
    )


@cache
def _result_class(name: str) -> Any:
    """Only one of the dataclasses of the analysis or the data, so that a file can run nothing."""
    module, _, attribute = name.partition(" ")
    kind = getattr(sys.modules.get(module), attribute, None)
    is_ours = getattr(kind, "__module__", "").startswith(
        ("stagewise.analyses.", "stagewise.result")
    )
    if not (is_ours and isinstance(kind, type) and dataclasses.is_dataclass(kind)):
        raise ValueError(f"'{name}' is no class of results.")
    return kind
