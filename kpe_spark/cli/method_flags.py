"""These flags choose a method and give its own settings. All of them are made from the registry of methods."""

from collections.abc import Mapping
from dataclasses import make_dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from kpe_spark.methods.common.entry import Entry
from kpe_spark.methods.registry import DEFAULT_METHOD, METHODS, styles, trainable

Method = Annotated[
    str | None,
    Option(metavar="NAME", help=f"One of {', '.join(METHODS)}.", show_default=f"the model's, or {DEFAULT_METHOD}"),
]
TrainableMethod = Annotated[
    str | None, Option(metavar="NAME", help=f"One of {', '.join(trainable())}.", show_default=DEFAULT_METHOD)
]
Style = Annotated[
    str | None,
    Option(
        metavar="|".join(styles()),
        help=f"The bundled model: {'; or '.join(styles().values())}.",
        show_default=next(iter(styles())),
    ),
]


def _flag_group(methods: Mapping[str, Entry]) -> type:
    """Returns a dataclass with a field for each setting. Methods that share a setting's name share its flag."""
    flags: dict[str, Any] = {}
    for entry in methods.values():
        panel = f"Settings of {entry.family or entry.name}"
        for own in entry.settings:
            option = Option(metavar=own.metavar, help=own.help, show_default=str(own.default), rich_help_panel=panel)
            flags.setdefault(own.name, Annotated[own.type | None, option])
    return make_dataclass("Settings", [(name, flag, None) for name, flag in flags.items()], frozen=True)


if TYPE_CHECKING:
    Settings = Any
    TrainingSettings = Any
else:
    Settings, TrainingSettings = _flag_group(METHODS), _flag_group(trainable())
