"""The names and digits that a change's sentences, tables and figures share."""

from stagewise.analyses.change.settings import ChangeSettings
from stagewise.result import Result
from stagewise.text.language import Language
from stagewise.text.models.covariates import covariate_names
from stagewise.text.models.names import label, time_name
from stagewise.text.models.scales import Scale, scale_for

ChangeResult = Result[ChangeSettings]


def scale(result: ChangeResult, say: Language) -> Scale:
    paired = result.tables["paired"]
    spread = paired["sd_change"].max() or paired["estimate"].abs().max()
    return scale_for(spread, say, result.settings.form)


def fields(result: ChangeResult) -> dict[str, str]:
    """The fields that most titles and sentences share."""
    settings = result.settings
    return {
        "outcome": label(settings, settings.outcome),
        "before": time_name(settings, settings.time, settings.before),
        "after": time_name(settings, settings.time, settings.after),
    }


def span(result: ChangeResult) -> dict[str, str]:
    return {key: fields(result)[key] for key in ("before", "after")}


def group_name(group: object, say: Language) -> str:
    return group if isinstance(group, str) else say("All")


def adjusted_for(result: ChangeResult, say: Language) -> str:
    return say.join([say("the baseline"), *covariate_names(result)])
