"""What is reused gives the bytes of a fresh build, and nothing depends on having it."""

import zipfile
import zlib

import pytest
from squad import ATHLETES, LACTATE, edit, snapshot, stage_rows, write_squad, write_test

import stagewise
from stagewise.analyses.lactate import evaluations
from stagewise.build import analyse

LEDGER = ".stagewise/ledger"
SLIP = [1.0, 1.1, 9.5, 1.9, 6.2]


@pytest.fixture
def evaluated(monkeypatch):
    subjects, evaluate = [], evaluations.evaluate

    def counted(test, *more):
        subjects.append(test.subject)
        return evaluate(test, *more)

    monkeypatch.setattr(evaluations, "evaluate", counted)
    return subjects


def as_fresh(spec):
    stagewise.build(spec, out=spec.parent / "fresh", force=True)
    fresh, rebuilt = (snapshot(spec.parent / name) for name in ("fresh", "reports"))
    # These two say which files a build wrote, and which it left.
    return {path for path in fresh if fresh[path] != rebuilt[path]} <= {"run.json", LEDGER}


def test_only_the_changed_test_is_evaluated_again(spec, evaluated):
    stagewise.build(spec)
    evaluated.clear()
    edit(spec.parent / "tests/Bob-1.csv", "3.8", "3.9")
    stagewise.build(spec)
    assert evaluated == ["Bob"]
    assert as_fresh(spec)


def test_a_changed_setting_evaluates_all_again(spec, evaluated):
    stagewise.build(spec)
    edit(spec, "    unit: W\n", "    unit: W\n    curve: robust\n")
    stagewise.build(spec)
    assert len(evaluated) == 2 * len(LACTATE)
    assert as_fresh(spec)


def test_a_reused_finding_names_the_cell_where_it_stands_now(spec, evaluated):
    write_test(spec.parent, "Bob-1", SLIP)
    before = {f.place for f in stagewise.build(spec).findings if f.level == "review"}
    evaluated.clear()
    newcomer = stage_rows("Abe", 1, [1.1, 1.3, 1.8, 3.3, 6.9])
    edit(spec.parent / "tests/Bob-1.csv", "lactate\n", "lactate\n" + newcomer)
    after = {f.place for f in stagewise.build(spec).findings if f.level == "review"}
    assert evaluated == ["Abe"]
    assert (before, after) == (
        {"tests/Bob-1.csv, line 4, cell D4"},
        {"tests/Bob-1.csv, line 9, cell D9"},
    )


def test_an_analysis_in_memory_is_reused_but_for_what_changed_or_moved(spec):
    write_test(spec.parent, "Bob-1", SLIP)
    first = analyse(spec)
    newcomer = stage_rows("Abe", 1, [1.1, 1.3, 1.8, 3.3, 6.9])
    edit(spec.parent / "tests/Bob-1.csv", "lactate\n", "lactate\n" + newcomer)
    edit(spec.parent / "tests/Cat-1.csv", "3.4", "3.5")
    second = analyse(spec, first)
    before, after = (
        {
            subject: records[0].result.lt2
            for subject, records in one.study.results["lactate"].athletes.items()
        }
        for one in (first, second)
    )
    assert [subject for subject in before if before[subject] is after[subject]] == ["Ann"]
    assert second.run == analyse(spec).run


def test_a_report_shows_nothing_that_its_hash_leaves_out(tmp_path):
    spec = write_squad(tmp_path, ATHLETES)
    whole = [job.source().html for job in analyse(spec).documents()]
    analysed = analyse(spec)
    jobs = analysed.documents()
    for result in (record.result for record in analysed.study.results["lactate"].records):
        object.__setattr__(result, "details", None)
    sources = [job.source() for job in jobs]
    assert [source.html for source in sources] == whole
    assert all(draw().marks for source in sources for draw in source.figures.values())


@pytest.mark.parametrize(
    "damage", ["cut", "flipped", "not packed", "not json", "another class", "no details"]
)
def test_a_damaged_cache_costs_only_time(spec, damage):
    stagewise.build(spec)
    cache = spec.parent / "reports/.stagewise/tests.cache"
    if damage in ("cut", "flipped"):
        content = cache.read_bytes()
        cache.write_bytes(content[:999] if damage == "cut" else content.replace(b"3", b"4", 500))
    else:
        with zipfile.ZipFile(cache) as archive:
            whole = {key: archive.read(key) for key in archive.namelist()}
        with zipfile.ZipFile(cache, "w") as archive:
            for key, content in whole.items():
                end = 8 + 8 * int.from_bytes(content[:8])
                arrays, brief = content[:end], zlib.decompressobj().decompress(content[end:])
                damaged = {
                    "not packed": b"\xff" * 9,
                    "not json": arrays + zlib.compress(b"?"),
                    "another class": arrays + zlib.compress(b'{"class": "sys exit"}'),
                    "no details": arrays + zlib.compress(brief),
                }
                archive.writestr(key, damaged[damage])
    edit(spec.parent / "tests/Bob-1.csv", "3.8", "3.9")
    assert stagewise.build(spec).status == 0
    stagewise.build(spec, out=spec.parent / "fresh")
    assert snapshot(spec.parent / "fresh/results") == snapshot(spec.parent / "reports/results")


def test_workers_give_the_same_results(spec, evaluated, monkeypatch):
    monkeypatch.setattr(evaluations, "_TESTS_WORTH_A_WORKER", 2)
    monkeypatch.setattr(evaluations, "_BATCH", 2)
    stagewise.build(spec, jobs=2)
    assert evaluated == []
    monkeypatch.undo()
    assert as_fresh(spec)


def test_the_page_cache_of_an_earlier_release_is_removed(spec):
    stagewise.build(spec)
    pages = spec.parent / "reports/.stagewise/pages.cache"
    with zipfile.ZipFile(pages, "w") as archive:
        archive.writestr("key", b"%PDF")
    edit(spec.parent / "tests/Bob-1.csv", "3.8", "3.9")
    assert stagewise.build(spec).status == 0
    assert not pages.exists()
