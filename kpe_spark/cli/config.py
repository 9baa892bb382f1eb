"""`--config` names a TOML file that gives flags their defaults."""

import difflib
import tomllib
from pathlib import Path
from typing import Any

from typer import Context

from kpe_spark.errors import SettingsError


def read_config(context: Context, path: str | None) -> str | None:
    """A key at the top serves each command that takes it. One in a table such as [index] serves that command."""
    if path is None:
        return None
    try:
        content = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
        raise SettingsError(f"Cannot read {path} as TOML in UTF-8: {getattr(error, 'strerror', error)}.") from None

    commands = {name: _flags(command) for name, command in context.find_root().command.commands.items()}  # type: ignore[attr-defined]
    tables = {_dashed(key): _keyed(value) for key, value in content.items() if isinstance(value, dict)}
    shared = _keyed({key: value for key, value in content.items() if not isinstance(value, dict)})
    _require_known(path, "command", tables, commands)
    _require_known(path, "flag", shared, {flag: None for flags in commands.values() for flag in flags})
    for name, table in tables.items():
        _require_known(path, f"flag of {name}", table, commands[name])

    if "index" in tables.get("index", {}):  # TOML allows no such key at the top, beside that table
        shared["index"] = tables["index"]["index"]
    flags, given = commands[str(context.info_name)], shared | tables.get(str(context.info_name), {})
    defaults = {flags[key].name: _as_typed(flags[key], given[key]) for key in given.keys() & flags.keys()}
    context.default_map = defaults | dict(context.default_map or {})
    return path


def _dashed(key: str) -> str:
    return key.lower().replace("_", "-").removeprefix("--")


def _keyed(table: dict[str, Any]) -> dict[str, Any]:
    keyed = {}
    for key, value in table.items():
        if (name := "input" if _dashed(key) == "inputs" else _dashed(key)) in keyed:
            raise SettingsError(f"In --config, {name} is given twice.")
        keyed[name] = value
    return keyed


def _flags(command: Any) -> dict[str, Any]:
    """Returns a command's flags by their long names. An argument has the name that --help gives it, such as `input`."""

    def name(flag: Any) -> str:
        return _dashed(max(flag.opts, key=len) if flag.param_type_name == "option" else flag.metavar.strip("."))

    return {name(flag): flag for flag in command.params if name(flag) != "config"}


def _require_known(path: str, kind: str, given: dict[str, Any], known: dict[str, Any]) -> None:
    for key in sorted(given.keys() - known.keys()):
        near = difflib.get_close_matches(key, known, 1)
        advice = f"Did you mean {near[0]!r}?" if near else "--help lists them."
        raise SettingsError(f"{path}: there is no {kind} named {key!r}. {advice}")


def _as_typed(flag: Any, value: Any) -> str | list[str]:
    """Returns a value as a user would type it, so that it is checked just as on the command line."""
    if isinstance(value, bool) and not getattr(flag, "is_flag", False):
        raise SettingsError(f"In --config, {flag.get_error_hint()} takes a value, not true or false.")
    items = [str(item) for item in (value if isinstance(value, list) else [value])]
    if flag.multiple or flag.nargs != 1:
        return items
    if len(items) != 1 and flag.metavar != "LIST":
        raise SettingsError(f"In --config, {flag.get_error_hint()} takes one value, not a list.")
    return ",".join(items)
