"""Rebuilds kpe_spark/bundled with the product's own code.

It needs an editable install, as later parts use earlier ones.
"""

import argparse
import json
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.methods.common.model_files import MODEL_FILE
from kpe_spark.methods.common.provenance import FIRST_RELEASE
from kpe_spark.methods.kim_kan.recipes import SYSTEMS
from kpe_spark.methods.loading import MethodChoice, to_train
from kpe_spark.methods.ranker.model import RankerModel
from kpe_spark.methods.ranker.training import untrained
from kpe_spark.spark.session import start_session
from kpe_spark.spark.statistics import run_build_table
from kpe_spark.spark.train import run_train
from kpe_spark.spark.wikipedia import run_build_wikipedia
from kpe_spark.store.manifest import Manifest, fingerprint, new_manifest
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import Counting, load_table
from kpe_spark.tables.statistics import Statistics
from kpe_spark.tables.wikipedia import FREQUENT_WORDS, Pruning, WikipediaFolder
from scripts.build import rankers, tagger, word_vectors
from scripts.shared_data import BUNDLED, DATA, ENGLISH, data_path, labelled_path

MIN_COUNT = 5


def build_idf(output: Output) -> None:
    _build_table(Inputs.find([labelled_path("acm.train"), data_path("wikipedia/articles")]), output)


def build_titles(output: Output) -> None:
    _build_table(Inputs.find([data_path("titles/dblp-titles.txt.gz")], Columns(content="titles")), output)


def _build_table(inputs: Inputs, output: Output) -> None:
    manifest = run_build_table(start_session("rebuild"), inputs, output, Counting(ENGLISH, MIN_COUNT, MAX_WORDS))
    name = getattr(ENGLISH.background, manifest["kind"]).name
    np.savez_compressed(BUNDLED / f"{name}.npz", df=load_table(output.target).df.packed())
    _save_manifest(name, manifest)


def build_tags(_: Output) -> None:
    _save_ranker(rankers.tags_sources(), untrained("tags"))


def build_phrases(_: Output) -> None:
    _save_ranker(rankers.phrases_sources(), rankers.untrained_phrases())


def _save_ranker(sources: rankers.Sources, start: RankerModel) -> None:
    """Trains and saves a ranker. `train` would not do, as it takes one kind of label and samples it."""
    model = rankers.trained(sources, start).stored()
    own = {name: array for name, array in model.arrays.items() if name not in start.vectors.arrays()}
    (BUNDLED / f"ranker-{start.style}.npz").write_bytes(model._replace(arrays=own).to_bytes())
    settings = model.settings | {"inputs": [labelled_path(name) for name in sources]}
    counts = {"written": sum(len(source.documents) for source in sources.values())}
    fingerprints = to_train(MethodChoice(method="ranker"), ENGLISH, from_scratch=True).provenance | {
        "model": model.fingerprint
    }
    _save_manifest(f"ranker-{start.style}", new_manifest("model", settings, counts, **fingerprints))


def build_frequent_words(output: Output) -> None:
    inputs = Inputs.find([data_path("wikipedia/articles")])
    manifest = run_build_wikipedia(start_session("rebuild"), inputs, output, ENGLISH, Pruning())
    counts = WikipediaFolder(output.target, manifest).frequent_words().counts
    name = ENGLISH.background.frequent_words.name
    np.savez_compressed(BUNDLED / f"{name}.npz", counts=counts.packed())
    _save_manifest(name, manifest)


def build_system(method: str, training_set: str, output: Output) -> None:
    inputs = Inputs.find([labelled_path(training_set)], Columns(content="labelled"))
    manifest = run_train(
        start_session("rebuild"), inputs, output, Statistics(), to_train(MethodChoice(method=method), ENGLISH)
    )
    (BUNDLED / f"{method}.npz").write_bytes((output.target / MODEL_FILE).read_bytes())
    _save_manifest(method, manifest)


def _save_manifest(name: str, manifest: Manifest) -> None:
    settings = manifest["settings"]
    settings["inputs"] = [Path(path).relative_to(DATA).as_posix() for path in settings["inputs"]]
    (BUNDLED / f"{name}.json").write_text(json.dumps(manifest, indent=2) + "\n")
    print(name, manifest["counts"])


PARTS: dict[str, Callable[[Output], None]] = {
    "tagger": lambda _: tagger.main(),
    "idf": build_idf,
    "titles": build_titles,
    "word_vectors": lambda _: word_vectors.main(),
    "ranker-tags": build_tags,
    "ranker-phrases": build_phrases,
    **{name: partial(build_system, name, "semeval2010.train") for name in SYSTEMS},
    "hulth": partial(build_system, "hulth", "inspec.train"),
    FREQUENT_WORDS: build_frequent_words,
}


def keep_if_released(part: str) -> None:
    """Sets aside a tagger or table that users' stored models read, before it is rebuilt."""
    released = {"tagger": FIRST_RELEASE["tagger"], **FIRST_RELEASE["background"]}
    if part not in released:
        return
    asset = ENGLISH.tagger if part == "tagger" else getattr(ENGLISH.background, part)
    # `Asset.fingerprint` is cached, and later parts must record that of the new file.
    if fingerprint((BUNDLED / f"{asset.name}.npz").read_bytes()) == released[part]:
        kept = BUNDLED / asset.earlier(released[part]).name
        kept.parent.mkdir(exist_ok=True)
        for file in BUNDLED.glob(f"{asset.name}.*"):
            shutil.copy(file, kept.with_suffix(file.suffix))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    wanted = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        for name, build in PARTS.items():
            if name in wanted:
                keep_if_released(name)
                build(Output.checked(Path(scratch, name), overwrite=False, inputs=[]))


if __name__ == "__main__":
    main()
