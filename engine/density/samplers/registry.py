"""Every sampler, and the checking of a user's choice of one."""

import math
from importlib import import_module

from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.sampler import Sampler, Setting
from lilyhop.engine.density.scales import local_factor
from lilyhop.engine.errors import InputError
from lilyhop.engine.run.settings import SamplerChoice

# Each of these files has a SAMPLER. The window lists them in this order.
_FILES = (
    "metropolis",
    "independence",
    "gibbs",
    "componentwise",
    "adaptive",
    "slicing",
    "mala",
    "hmc",
    "nuts",
    "ensemble",
    "tempering",
)
SAMPLERS: dict[str, Sampler] = {
    sampler.name: sampler for sampler in (import_module(f"{__package__}.{file}").SAMPLER for file in _FILES)
}


def chosen_sampler(choice: SamplerChoice) -> Sampler:
    """Raises InputError for an unknown sampler or setting, and for a value out of range."""
    if choice.name not in SAMPLERS:
        raise InputError(f'There is no sampler "{choice.name}". The samplers are {", ".join(SAMPLERS)}.')
    sampler = SAMPLERS[choice.name]
    settings = {setting.name: setting for setting in sampler.settings}
    for name, value in choice.settings:
        if name not in settings:
            raise InputError(
                f'The {sampler.name} sampler has no setting "{name}". It has {", ".join(settings)}.'
            )
        setting = settings[name]
        is_whole = setting.kind in ("count", "mistake")
        if not setting.low <= value <= setting.high or (is_whole and value != int(value)):
            allowed = (
                f"{'a whole number' if is_whole else 'a number'} from {setting.low:g} to {setting.high:g}"
            )
            allowed = {"length": "a positive number", "mistake": "0 or 1"}.get(setting.kind, allowed)
            raise InputError(f"The setting {name} must be {allowed}, not {value:g}.")
    return sampler


def slider_range(setting: Setting, reference: Reference) -> tuple[float, float]:
    """The useful part of a setting's range, on this target. It suits a logarithmic slider."""
    if setting.kind != "length":
        return setting.low, min(setting.high, 1e4 if setting.kind == "number" else 100)
    xx, yx, yy = local_factor(reference)
    unit = 10.0 ** round(math.log10(max(xx, math.hypot(yx, yy))))
    return unit / 100, unit * 100
