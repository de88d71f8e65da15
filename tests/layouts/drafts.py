"""`init` and `check`, as a user runs them one after the other."""

from dataclasses import dataclass

from lab_files import data_set, save

import stagewise
from stagewise.analyses.lactate.draft.spec import draft_spec
from stagewise.analyses.lactate.reading.collect import read_step_tests
from stagewise.kinds import load_spec


@dataclass
class Checked:
    status: int
    raised: list
    """The findings that are more than notes."""
    analyses: dict
    tests: list
    """Each with its analysis's settings."""

    def held(self):
        return [(test.subject, test.test) for _, test in self.tests if test.is_held]


def checked(folder, text):
    path = save(folder / "stagewise.yaml", text.partition("\nreports:")[0] + "\nreports: {}\n")
    run, spec = stagewise.check(path), load_spec(path)
    tests = [
        (analysis, test)
        for analysis in spec.athlete_analyses.values()
        for test in read_step_tests(data_set(spec, analysis.data), analysis).tests
    ]
    raised = [finding for finding in run.findings if finding.level != "note"]
    return Checked(run.status, raised, spec.analyses, tests)


def initialised(path, folder=None, **answers):
    """An answer is given by its question's last word, and by the start of its choice."""
    folder, given = folder or path.parent, {}
    draft = draft_spec(path, folder)
    for name, start in answers.items():
        (question,) = [q for q in draft.questions if q.key.rpartition(".")[2] == name]
        given[question.key] = next((c for c in question.choices if c.startswith(start)), start)
        draft = draft_spec(path, folder, given)
    return checked(folder, draft.text)


def samples(test, role="stage"):
    return [s for s in test.samples if s.role == role and s.lactate is not None]


def readings(test, role="stage"):
    return [sample.lactate for sample in samples(test, role)]


def loads(test):
    return [sample.intensity for sample in samples(test)]
