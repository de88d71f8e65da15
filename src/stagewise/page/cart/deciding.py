"""Turns what was sent from the cart screen into decisions. Each is tried before it is recorded."""

import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from werkzeug.datastructures import FileStorage
from werkzeug.utils import secure_filename

from stagewise.analyses.lactate.compute.gas.from_carts import ventilatory_fit
from stagewise.analyses.lactate.reading.logged_decisions import changes
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.sample_names import typed_load
from stagewise.analyses.lactate.wording.carts import MESSAGES
from stagewise.data.cells import as_number, or_none
from stagewise.data.limits import FILE_BYTES
from stagewise.data.times import as_duration
from stagewise.output.starters import write_new
from stagewise.page.cart.chosen import ChosenCart
from stagewise.page.chosen import RefusedError
from stagewise.page.deciding import CHANGED, Posted, entries_for
from stagewise.page.threshold_field import typed_intensity
from stagewise.spec.decisions import Decision, LogEntry, Undo
from stagewise.text.loads import clock

TOPICS = ("cart", "cart_start", "vt1", "vt2")


def cart_entries(form: Posted, upload: FileStorage | None, own: ChosenCart) -> list[LogEntry]:
    chosen, did = own.chosen, form.get("did", "")
    seen = own.cart.breaths if own.cart else ""
    if form.get("samples") != chosen.samples or form.get("breaths", "") != seen:
        raise RefusedError(chosen.say(CHANGED))
    match did:
        case "cart" | "no_cart":
            name = "" if did == "no_cart" else _kept(upload, own) if upload else _listed(form, own)
            _check(replace(chosen.test, cart_file=name, cart_start=None), own, "cart_stages")
            # What was read off another file says nothing about this one.
            is_same = own.cart and own.cart.name == name
            stale = [d for d in chosen.test.decisions if d.did in TOPICS[1:]]
            undone = [Undo(entry=each.n) for each in stale if not is_same]
            return [*undone, own.chosen.decision("cart", text=name)]
        case "cart_start":
            return [_start(form.get("value", "").strip(), own)]
        case "vt1" | "vt2":
            return [_threshold(form, did, own)]
    return entries_for(form, chosen)


def _check(test: StepTest, own: ChosenCart, allowed: str = "") -> None:
    if (cart := own.tried(test)) and cart.code not in ("", allowed):
        raise RefusedError(f"{own.chosen.say(MESSAGES[cart.code])} {cart.cause}")


def _listed(form: Posted, own: ChosenCart) -> str:
    if (name := form.get("file", "")) not in own.free_files():
        raise RefusedError(own.chosen.say("Choose a file first."))
    return name


def _kept(upload: FileStorage, own: ChosenCart) -> str:
    """Saves a copy beside the spec, if the file fits the test. No file is ever replaced."""
    content = upload.read(FILE_BYTES + 1)
    name = Path(secure_filename(upload.filename or "") or "cart")
    with tempfile.TemporaryDirectory() as scratch:
        (trial := Path(scratch, name)).write_bytes(content)
        _check(replace(own.chosen.test, cart_file=str(trial), cart_start=None), own, "cart_stages")
    folder = own.folder / f"{own.chosen.study.spec.path.stem}.carts"
    paths = (folder / (f"{name.stem}-{n}{name.suffix}" if n > 1 else name) for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    if not path.exists():
        write_new(folder, {path.name: content})
    return f"{folder.name}/{path.name}"


def _start(text: str, own: ChosenCart) -> Decision:
    say, seconds = own.chosen.say, or_none(as_duration, text)
    if not (own.cart and own.recording):
        raise RefusedError(say(CHANGED))
    if seconds is None or seconds >= own.recording.time[-1]:
        raise RefusedError(say("Give a time within the recording, as in 2:30."))
    decision = own.chosen.decision("cart_start", text=clock(seconds), breaths=own.cart.breaths)
    _check(_after(decision, own), own)
    return decision


def _after(decision: Decision, own: ChosenCart) -> StepTest:
    test = own.chosen.test
    return replace(test, **changes(decision, test, own.chosen.loads.unit))


def _threshold(form: Posted, marker: str, own: ChosenCart) -> Decision:
    chosen, loads = own.chosen, own.chosen.loads
    if chosen.record.result.status != "ok":
        raise RefusedError(chosen.say(CHANGED))
    if own.uptakes and (vo2 := or_none(as_number, form.get("vo2"))):
        if not own.uptakes[0][0] <= vo2 <= own.uptakes[0][-1]:
            raise RefusedError(chosen.say("Choose a place between the first and the last stage."))
        intensity = loads.printed(float(np.interp(vo2, *own.uptakes)))
    else:
        intensity = typed_intensity(form.get("value", ""), "load", chosen)
    decision = own.chosen.decision(marker, load=typed_load(intensity, loads.unit))
    if not ventilatory_fit(_after(decision, own)):
        raise RefusedError(chosen.say(MESSAGES["vt_unusable"]))
    return decision
