"""The cart screen's addresses."""

from typing import Any

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue as Answer
from werkzeug.datastructures import MultiDict

from stagewise.analyses.lactate.reading.logged_decisions import decisions_in_force
from stagewise.analyses.lactate.wording.carts import MESSAGES, averaging_rules
from stagewise.analyses.lactate.wording.findings import for_review
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.page.cart.chosen import ChosenCart
from stagewise.page.cart.deciding import TOPICS, cart_entries
from stagewise.page.cart.plots import breaths_plot, threshold_plots
from stagewise.page.chosen import TEST_KEYS, chosen_test
from stagewise.page.names import athlete_name, decision_row
from stagewise.page.screen import go_to, session, show
from stagewise.text.loads import clock

cart = Blueprint("cart", __name__)


def _chosen(keys: MultiDict[str, str]) -> ChosenCart:
    workspace = session.workspace
    return ChosenCart(chosen_test(workspace, keys, g.say), workspace.analysed.memory)


@cart.get("/cart")
def screen() -> Answer:
    return show("cart", **_view(_chosen(request.args)))


@cart.post("/cart")
def decide() -> Answer:
    form = request.form
    session.record(lambda: cart_entries(form, request.files.get("upload"), _chosen(form)))
    keys = {key: form.get(key) for key in TEST_KEYS}
    # After VT1, the next click on a plot is most likely meant for VT2.
    return go_to(".screen", **keys, next="vt2" if request.form.get("did") == "vt1" else None)


def _view(own: ChosenCart) -> dict[str, Any]:
    chosen, file, recording = own.chosen, own.cart, own.recording
    say, loads, test, result = chosen.say, chosen.loads, chosen.test, chosen.record.result
    start = file.stages[0].start if file and file.stages else None
    return {
        "keys": chosen.keys,
        "seen": chosen.keys | {"samples": chosen.samples, "breaths": file.breaths if file else ""},
        "athlete": athlete_name(chosen.lactate.recorded[chosen.subject], say),
        "facts": [
            test_name(test, say, short=False),
            file and file.name,
            recording and recording.maker,
        ],
        "findings": [
            {"text": for_review(each, loads), "place": each.place}
            for each in result.findings
            if each.code in MESSAGES
        ],
        "has_file": bool(file),
        "files": own.free_files(),
        "breaths": recording and breaths_plot(own, recording),
        "start": start,
        "start_text": "" if start is None else clock(start),
        "rules": averaging_rules([result.test], say),
        "unit": loads.symbol,
        "load_heading": loads.heading,
        "can_set": result.status == "ok",
        "plots": threshold_plots(own, recording) if recording else [],
        "next": "vt2" if request.args.get("next") == "vt2" else "vt1",
        "thresholds": [
            {
                "marker": marker,
                "value": loads.number(load),
                "beside": f"{name} {loads.with_unit(lt.intensity)}" if lt.intensity else "",
            }
            for marker, load, (name, lt) in zip(
                ("vt1", "vt2"), (test.vt1, test.vt2), result.anchors.items(), strict=True
            )
        ],
        "decisions": [
            decision_row(d, loads) for d in decisions_in_force(test.decisions) if d.did in TOPICS
        ],
    }
