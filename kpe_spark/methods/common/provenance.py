"""A model records what it saw in training, and sees the same again after the bundle has been rebuilt."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from kpe_spark.bundled import Asset
from kpe_spark.methods.common.model_files import UnknownToThisRelease
from kpe_spark.tables.statistics import background_name
from kpe_spark.text.language import Language

# The first release recorded none of these, so a model that lacks them saw these. The bundle keeps them for good.
FIRST_RELEASE: dict[str, Any] = {
    "tagger": "f9c13571f3c96499",
    "background": {"idf": "ef91743b74ef5f19", "titles": "bb689227d953f511"},
    "features": 1,
}


def provenance(language: Language, table_kinds: Collection[str], features_version: int) -> dict[str, Any]:
    """Returns the fingerprints that a new model records."""
    tables = sorted(set(map(background_name, table_kinds)))
    return {
        "tokeniser": language.tokens.version,
        "tagger": language.tagger.fingerprint,
        "background": {name: getattr(language.background, name).fingerprint for name in tables},
        "features": features_version,
    }


def as_trained(language: Language, fingerprints: Mapping[str, Any], features_version: int, folder: object) -> Language:
    """Returns the language with the tagger and tables that a model saw, and warns of what has changed all the same."""
    recorded, changed = FIRST_RELEASE | dict(fingerprints), []

    def seen(asset: Asset, fingerprint: str, name: str) -> Asset:
        if not (found := asset.with_fingerprint(str(fingerprint))):
            changed.append(f"another {name}")
        return found or asset

    if recorded["features"] > features_version:
        raise UnknownToThisRelease(f"version {recorded['features']} of the features")
    if recorded["tokeniser"] != language.tokens.version:
        changed.append(f"the tokeniser {recorded['tokeniser']}")
    if recorded["features"] < features_version:
        changed.append(f"version {recorded['features']} of the features")
    tagger, tables = seen(language.tagger, recorded["tagger"], "tagger"), {}
    for name, fingerprint in dict(recorded["background"]).items():
        if name not in language.background._fields:
            raise UnknownToThisRelease(f"the table {name}")
        tables[name] = seen(getattr(language.background, name), fingerprint, f"bundled '{name}' table")
    if changed:
        message = f"The model in {folder} was trained with {' and '.join(changed)}, which this release has replaced."
        warnings.warn(f"{message} It still works; train it again for the best results.", stacklevel=2)
    return language._replace(tagger=tagger, background=language.background._replace(**tables))
