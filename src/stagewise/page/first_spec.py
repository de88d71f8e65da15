"""The page in a folder without a spec: choose the data, settle the guesses, write the spec."""

import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from stagewise.analyses.lactate.draft.questions import Question
from stagewise.analyses.lactate.draft.spec import Draft, draft_spec
from stagewise.data.cells import as_text, is_blank
from stagewise.data.files.reading import read_sheets
from stagewise.data.files.sheet import Sheet, column_letters
from stagewise.data.files.sources import matching_files, shown_name
from stagewise.messages import translatable
from stagewise.output.starters import write_new
from stagewise.page.chosen import RefusedError
from stagewise.page.offers.folder import sources
from stagewise.page.recognised import choice_words, recognised
from stagewise.page.watch import spreadsheets
from stagewise.problems import InputError, Problem, Problems
from stagewise.spec.yaml_text import as_yaml
from stagewise.text.language import Language

_ROWS, _COLUMNS, _SHEETS = 14, 26, 3
_ANSWER, _GUESS = "answer:", "guess:"
_TOPICS = {
    "encoding": translatable("Which spelling is right?"),
    "subject": translatable("What holds the athletes' ids?"),
    "lactate": translatable("Which column holds the lactate?"),
    "intensity": translatable("Which column holds the loads?"),
    "loads": translatable("What are the first load and the step? Type two numbers."),
    "unit": translatable("In which unit are the loads?"),
    "distance": translatable("For how many metres are these the times?"),
    "pace": translatable("Is a pace of 4.30 in minutes and seconds, or in decimal minutes?"),
    "sport": translatable("Which sport is this?"),
    "test": translatable("What tells an athlete's tests apart?"),
    "order": translatable("Which test came first?"),
    "order_after": translatable("Which of the remaining tests came next?"),
    "date_order": translatable("Does the day or the month come first in the dates?"),
    "stage_duration": translatable("How long is a stage? Type it as in 4:00."),
}


def draft_view(path: Path, keys: Mapping[str, str], say: Language) -> dict[str, Any]:
    folder = path.parent
    data = _source(folder, keys, say)
    view: dict[str, Any] = {"data": data, "sheets": [], "draft": None, "problems": ()}
    try:
        first = matching_files(data, folder)[0]
        sheets = [s for s in read_sheets(first, shown_name(first, folder)) if not s.hidden]
        view["sheets"] = [_first_rows(sheet) for sheet in sheets[:_SHEETS]]
        draft, answers, view["problems"] = _drafted(folder, data, keys)
    except InputError as error:
        return view | {"problems": error.problems}
    several = len({q.key.rpartition(".")[0] for q in draft.questions} - {""}) > 1
    asked = {question.key: _asked(question, several, say) for question in draft.questions}
    # What the file settles is only listed. The settings can change it later.
    questions = [q for q in draft.questions if q.is_open or q.key in answers]
    return view | {
        "draft": draft,
        "questions": questions,
        "is_unsettled": "unsettled" in keys and any(q.required for q in questions),
        "worded": {choice: choice_words(choice, say) for q in questions for choice in q.choices},
        "recognised": recognised(path, draft.text, say),
        "answered": answers,
        "own_lab": keys.get("lab", ""),
        "asked": asked,
    }


def _asked(question: Question, several_analyses: bool, say: Language) -> str:
    """`init` words its questions in English, and from the file. Other languages get the topic."""
    analysis, _, topic = question.key.rpartition(".")
    topic = topic.rstrip("_0123456789")
    text = say(_TOPICS[topic]) if say.code != "en" and topic in _TOPICS else question.question
    sport = choice_words(analysis, say)
    return f"{sport}: {text}" if analysis and several_analyses else text


def write_spec(path: Path, keys: Mapping[str, str], say: Language) -> bool:
    """False, having written nothing, while a question is open or an answer unusable."""
    draft, _, problems = _drafted(path.parent, _source(path.parent, keys, say), keys)
    if problems or any(question.required for question in draft.questions):
        return False
    text = re.sub(r"(?m)^language: .*", f"language: {say.code}  # en, de or nb", draft.text)
    if lab := " ".join(keys.get("lab", "").split()):
        text = re.sub(r"(?m)^# lab: .*\n", "", text)
        text += f"\nlab:\n  name: {as_yaml(lab)}\n"
    write_new(path.parent, {path.name: text.encode(errors="replace")})
    return True


def _source(folder: Path, keys: Mapping[str, str], say: Language) -> str:
    if (data := keys.get("data", "")) not in sources(spreadsheets(folder)):
        raise RefusedError(say("This file is no longer in the folder."))
    return data


def _drafted(
    folder: Path, data: str, keys: Mapping[str, str]
) -> tuple[Draft, dict[str, str], list[Problem]]:
    """A guess that was left as it stood is no answer, since another answer may change it."""
    given = {
        name.removeprefix(_ANSWER): value
        for name, value in keys.items()
        if name.startswith(_ANSWER)
        and value
        and value != keys.get(_GUESS + name.removeprefix(_ANSWER))
    }
    answers: dict[str, str] = {}
    draft, problems = draft_spec(folder / data, folder), Problems()
    while True:
        fitting = (
            question.key
            for question in draft.questions
            if question.key in given
            and (not question.choices or given[question.key] in question.choices)
        )
        if (key := next(fitting, None)) is None:
            return draft, answers, problems.found
        more = answers | {key: given.pop(key)}
        with problems.gathering():
            draft, answers = draft_spec(folder / data, folder, more), more


def _first_rows(sheet: Sheet) -> dict[str, Any]:
    filled = ((n, row) for n, row in enumerate(sheet.rows, 1) if not all(map(is_blank, row)))
    rows = list(islice(filled, _ROWS))
    width = min(max((len(row) for _, row in rows), default=0), _COLUMNS)
    return {
        "title": " · ".join(filter(None, [sheet.file, sheet.name])),
        "letters": [column_letters(column) for column in range(width)],
        "rows": [(n, [as_text(sheet.at(n - 1, at))[:60] for at in range(width)]) for n, _ in rows],
    }
