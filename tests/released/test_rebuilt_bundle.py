"""A user's model goes on seeing the tagger and tables that it was trained with, whatever is rebuilt."""

import json
import shutil
import warnings

import numpy as np
import pytest

from kpe_spark import Extractor, InputError
from kpe_spark.bundled import Asset
from kpe_spark.kernels.lookup import PACKED_BITS, Lookup
from kpe_spark.languages import english
from kpe_spark.methods.common.provenance import FIRST_RELEASE
from kpe_spark.methods.registry import METHODS
from scripts.build import bundled as rebuilding
from scripts.shared_data import BUNDLED, ENGLISH, as_table
from tests.released.samples import DOCUMENTS, RELEASED, TOP_FIVE, keywords_of
from tests.support import kpe, pipeline_of, write_jsonl

RANKER = RELEASED / "model-ranker-phrases"


def results(**keywords):
    rows = Extractor(top_k=10, **keywords).extract_batch(as_table(DOCUMENTS))["keyphrases"].to_pylist()
    return [{found["key"]: found["score"] for found in row} for row in rows]


@pytest.fixture(scope="module")
def rebuilt_package(tmp_path_factory):
    """Gives a copy of the bundle, whose tagger and tables have been set aside as the script does, and then spoiled."""
    package = tmp_path_factory.mktemp("bundle") / "rebuilt"
    shutil.copytree(BUNDLED / "en", package / "en")
    (package / "__init__.py").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rebuilding, "BUNDLED", package)
        for part in rebuilding.PARTS:
            rebuilding.keep_if_released(part)
    tagger = ENGLISH.tagger.arrays()
    np.savez(package / "en" / "tagger", **tagger | {"weights": np.roll(tagger["weights"], 3, axis=1)})
    for name in ("idf", "titles"):
        df = Lookup.unpack(Asset(f"en/{name}").arrays()["df"])
        np.savez(package / "en" / name, df=Lookup.of(df.hashes[::2], df.counts[::2], PACKED_BITS).packed())
    return package


@pytest.fixture
def rebuild(rebuilt_package, monkeypatch):
    def moved(asset):
        return Asset(asset.name, rebuilt_package.name)

    monkeypatch.syspath_prepend(rebuilt_package.parent)
    rebuilt = ENGLISH._replace(
        tagger=moved(ENGLISH.tagger), background=ENGLISH.background._make(map(moved, ENGLISH.background))
    )
    return lambda: monkeypatch.setattr(english, "LANGUAGE", rebuilt)


def with_fingerprints(folder, **changes):
    shutil.copytree(RANKER, folder)
    manifest = json.loads((folder / "_manifest.json").read_text())
    manifest["fingerprints"] |= changes
    (folder / "_manifest.json").write_text(json.dumps(manifest))
    return folder


def test_the_bundle_has_what_the_first_releases_models_saw():
    language = pipeline_of(model=RANKER).language
    seen = {name: getattr(language.background, name).fingerprint for name in FIRST_RELEASE["background"]}
    assert (language.tagger.fingerprint, seen) == (FIRST_RELEASE["tagger"], FIRST_RELEASE["background"])


@pytest.mark.parametrize("name", TOP_FIVE)
def test_a_models_scores_move_only_with_a_warning(name):
    """A failure means that the change should have raised the version of the tokeniser or of the method's features."""
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        now = results(**keywords_of(TOP_FIVE[name]))
    best = [sorted(scores.values())[-5:] for scores in now]
    same = best == [pytest.approx(sorted(old.values()), abs=1e-3) for old in TOP_FIVE[name]["found"]]
    assert same or any("train it again" in str(warning.message) for warning in warned)


@pytest.mark.parametrize("name", TOP_FIVE)
def test_a_rebuilt_bundle_changes_nothing_for_a_stored_model(rebuild, name):
    before = results(**keywords_of(TOP_FIVE[name]))
    rebuild()
    assert results(**keywords_of(TOP_FIVE[name])) == before


def test_a_model_whose_tagger_is_gone_works_with_a_warning(rebuild, tmp_path):
    rebuild()
    with pytest.warns(UserWarning, match="another tagger and another bundled 'idf' table"):
        found = results(model=with_fingerprints(tmp_path / "model", tagger="0" * 16, background={"idf": "../idf"}))
    assert any(found) and found != results(model=RANKER)


def test_older_features_get_a_warning_and_newer_ones_an_error(tmp_path):
    with pytest.warns(UserWarning, match="the tokeniser english-0 and version 0 of the features"):
        Extractor(model=with_fingerprints(tmp_path / "older", features=0, tokeniser="english-0"))
    with pytest.raises(InputError, match="version 99 of the features, which this release lacks"):
        Extractor(model=with_fingerprints(tmp_path / "newer", features=99))
    with pytest.raises(InputError, match="is damaged"):
        Extractor(model=with_fingerprints(tmp_path / "damaged", features="one"))


@pytest.mark.usefixtures("commands_share_spark")
def test_a_new_model_records_what_it_saw(capsys, tmp_path):
    kpe(capsys, "train", write_jsonl(tmp_path / "a.jsonl", DOCUMENTS[:5]), "-o", tmp_path / "model", "--method=kea")
    recorded = json.loads((tmp_path / "model" / "_manifest.json").read_text())["fingerprints"]
    assert recorded["tagger"] == ENGLISH.tagger.fingerprint
    assert recorded["background"] == {"idf": ENGLISH.background.idf.fingerprint}
    assert recorded["features"] == METHODS["kea"].training.features_version
