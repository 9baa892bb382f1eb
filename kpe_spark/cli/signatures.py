"""Commands share flags through this module. A parameter that is a dataclass stands for a flag for each field."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_flag_groups(
    command: Callable[..., None], common: type, around: Callable[[Any], AbstractContextManager[None]]
) -> Callable[..., None]:
    """The group `common` is not passed to the command, which runs inside what `around` makes of it."""
    own = list(inspect.signature(command).parameters.values())

    @wraps(command)
    def flat(**values: Any) -> None:
        with around(_grouped(common, values)):
            command(**_arguments(own, values))

    flags = [*_flags(own), *_flags(_fields(common))]
    flat.__signature__ = inspect.Signature([flag.replace(kind=flag.KEYWORD_ONLY) for flag in flags])  # type: ignore[attr-defined]
    flat.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return flat


def _fields(group: type) -> Iterable[inspect.Parameter]:
    return inspect.signature(group).parameters.values()


def _is_group(parameter: inspect.Parameter) -> bool:
    return is_dataclass(parameter.annotation)


def _flags(parameters: Iterable[inspect.Parameter]) -> Iterator[inspect.Parameter]:
    for parameter in parameters:
        yield from _flags(_fields(parameter.annotation)) if _is_group(parameter) else [parameter]


def _arguments(parameters: Iterable[inspect.Parameter], values: dict[str, Any]) -> dict[str, Any]:
    return {own.name: _grouped(own.annotation, values) if _is_group(own) else values[own.name] for own in parameters}


def _grouped(group: type, values: dict[str, Any]) -> Any:
    return group(**_arguments(_fields(group), values))
