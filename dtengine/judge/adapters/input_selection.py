"""Finds how to call a function of a plain table, or says why that is unclear."""

import re
from collections.abc import Sequence
from itertools import product

from dtengine.export.python_source import identifier
from dtengine.feel import TIMELINES, Kind
from dtengine.i18n import _
from dtengine.judge.adapters.arrangements import Arrangement, arrangements, as_record
from dtengine.judge.adapters.function_adapter import Fit, best_fit, shape_error, unsure
from dtengine.judge.adapters.input_functions import InputsAdapter, Style
from dtengine.judge.adapters.remote_function import RemoteFunction
from dtengine.judge.answers import name_key
from dtengine.judge.cases import Cases
from dtengine.judge.solution import Adapter, CannotCallError, Shape


def adapter_for_inputs(function: RemoteFunction, cases: Cases) -> Adapter:
    kinds = {domain.kind for domain in cases.every_domain.values()}
    has = (Kind.TEXT in kinds, Kind.NUMBER in kinds, not kinds.isdisjoint(TIMELINES))
    styles = [*product(*([False, True][: 1 + (each or Kind.ANY in kinds)] for each in has))]
    ways = product(_ways(function, cases), styles)
    candidates = [InputsAdapter(function, cases.table, way, Style(*style)) for way, style in ways]
    usual = [each for each in candidates if not each.arrangement.is_doubtful]
    best, fit = best_fit(usual, lambda each: each.fit(cases.probes))
    if fit.is_right or (function.solution.shape and not fit.is_mismatch):
        return best
    if isinstance(fit.error, CannotCallError):
        raise fit.error
    if cause := _doubt(best, fit, candidates, cases):
        raise unsure(best, cause, _advice(cases))
    function.stop()  # a solution must not remember the probes
    return best


def _ways(function: RemoteFunction, cases: Cases) -> list[Arrangement]:
    shape, required = function.solution.shape, function.required
    record = as_record([*cases.every_domain])
    if shape is Shape.DICT and len(required) == 1:
        return [Arrangement({required[0].name: record})]
    if shape not in (None, Shape.KEYWORDS):
        raise shape_error(function, shape)
    if ways := [*arrangements(function.parameters, cases)]:
        return ways
    others = (each.name for each in required if name_key(each.name) not in map(name_key, record))
    name = next(others, required[0].name)
    advice = _("give it a default, or name an object that is ready, as in `service.price`")
    advice = advice if len(required) > len(cases.domains) else _advice(cases)
    raise CannotCallError(f"{_no_input(name)}; {advice}", function.position)


def _doubt(best: InputsAdapter, fit: Fit, candidates: Sequence[InputsAdapter], cases: Cases) -> str:
    """Why the function's wrong answers may come from how we call it."""
    function, way = best.function, best.arrangement
    if best.missed:
        return _no_input(best.missed[0])
    if fit.error and fit.is_mismatch:
        call = best.call_text(cases.probes[0].inputs)
        return _("for every input, as in `{call}`, it {fails}", call=call, fails=fit.error.message)
    if any(each.has_mixed_outputs for each in candidates):
        return _("its outputs seem to be in another order")
    has_other_ways_in = re.search("[.:#>]", function.name) or len(way.sources) < len(
        function.parameters
    )
    if way.untaken and has_other_ways_in:
        return _("the function does not take the input `{name}`", name=way.untaken[0])
    is_lost = way.is_guess and fit.score[0] < 0.5
    doubtful = (each for each in candidates if each.arrangement.is_doubtful)
    if not fit.error and (is_lost or any(each.fit(cases.probes).is_right for each in doubtful)):
        return _("its parameters do not show which input is which")
    return ""


def _no_input(name: str) -> str:
    return _("the table has no input `{name}`", name=name)


def _advice(cases: Cases) -> str:
    return _(
        "give it the parameters {names}, and let it return {outputs}",
        names=", ".join(identifier(name.lower(), ()) for name in cases.domains),
        outputs=", ".join(cases.table.outputs),
    )
