"""The names and digits that a change's sentences, tables and figures share."""

from stagewise.analysis.result import Result
from stagewise.spec.models import ChangeSettings
from stagewise.wording.language import Language
from stagewise.wording.models.covariates import covariate_names
from stagewise.wording.models.names import label, time_name
from stagewise.wording.models.scales import Scale, scale_for

ChangeResult = Result[ChangeSettings]


def scale(result: ChangeResult, say: Language) -> Scale:
    paired = result.tables["paired"]
    return scale_for(paired["sd_change"].max() or paired["estimate"].abs().max(), say)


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
