"""Lets commands share flags: a parameter that is a dataclass stands for a flag for each of its fields."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_flag_groups(
    command: Callable[..., None], common: type, around: Callable[[Any], AbstractContextManager[None]]
) -> Callable[..., None]:
    """The group `common` is not passed to the command, which runs inside what `around` makes of it."""
    own = dict(inspect.signature(command).parameters)
    own["common"] = inspect.Parameter("common", inspect.Parameter.KEYWORD_ONLY, annotation=common)
    groups: dict[str, Any] = {name: given.annotation for name, given in own.items() if is_dataclass(given.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def flat(**values: Any) -> None:
        grouped = {name: groups[name](**{flag: values.pop(flag) for flag in members[name]}) for name in groups}
        with around(grouped.pop("common")):
            command(**values, **grouped)

    flags = [flag for name in own for flag in (members[name].values() if name in groups else [own[name]])]
    flat.__signature__ = inspect.Signature([flag.replace(kind=flag.KEYWORD_ONLY) for flag in flags])  # type: ignore[attr-defined]
    flat.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return flat
