"""Named results, computed only when asked for and reduced to strict JSON values."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lilyhop.engine.errors import InputError, NoAnswer


@dataclass
class Report:
    """A field may add to `notes` as it runs. One that raises NoAnswer becomes null, with the reason."""

    fields: dict[str, Callable[[], Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def collect(self, only: Sequence[str] = ()) -> dict[str, Any]:
        for key in only:
            if key not in self.fields and key != "notes":
                raise InputError(f'There is no result "{key}". The results are {", ".join(self.fields)}.')
        results = {key: self._value(key) for key in self.fields if not only or key in only}
        return results | {"notes": list(dict.fromkeys(self.notes))}

    def _value(self, key: str) -> Any:
        try:
            return _strict(self.fields[key]())
        except NoAnswer as reason:
            self.notes.append(str(reason))
            return None


def _strict(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return value
