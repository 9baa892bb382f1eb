"""Wrote the samples beside this file. It runs only with commit bf0a87b installed, in an empty folder.

Its argument is that commit's `examples` folder.
"""

import csv
import inspect
import json
import shutil
import sys
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import MagicMock, patch

import numpy as np
import pyarrow as pa
from pyspark.ml import Pipeline
from typer.main import get_command

import kpe_spark.spark.session
from kpe_spark import Extractor
from kpe_spark.cli import main
from kpe_spark.cli.app import app
from kpe_spark.features.second_pass.record import Record
from kpe_spark.index import opensearch
from kpe_spark.index.store import Store
from kpe_spark.lookup import PACKED_BITS, Lookup
from kpe_spark.manifest import new_manifest, write_manifest
from kpe_spark.methods.catalogue import TRAINABLE
from kpe_spark.methods.ranker.model import bundled_ranker
from kpe_spark.ml import KeyphraseEstimator, KeyphraseExtractor
from kpe_spark.storage import Location
from kpe_spark.tables.word_vectors import WordVectors
from kpe_spark.text.batch import analyse


def kpe(line):
    with suppress(SystemExit):
        main(line.split())


def write_jsonl(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_json(name, content):
    Path(name).write_text(json.dumps(content, indent=1) + "\n")


def write_small_start(style, folder):
    """Writes a bundled ranker with only the word vectors and counts that these documents read."""
    model, shift = bundled_ranker(style), np.uint64(64 - PACKED_BITS)
    asked, look_up = [], Lookup.__getitem__
    with patch.object(Lookup, "__getitem__", lambda self, keys: asked.append(keys >> shift) or look_up(self, keys)):
        Extractor(style=style).extract_batch(table)
    asked = np.concatenate([keys for keys in asked if len(keys) < 10_000])

    def small(lookup):
        kept = np.isin(lookup.hashes >> shift, asked)
        return Lookup.of(lookup.hashes[kept], lookup.counts[kept], PACKED_BITS)

    keys = np.unique(analyse(table["title"].to_pylist(), table["text"].to_pylist()).words.key_hash)
    vectors, known = model.vectors.of_words(keys)
    stored = replace(
        model,
        vectors=WordVectors.of(keys[known], vectors[:-1][known].astype(np.float32)),
        keyphrase_counts=small(model.keyphrase_counts),
        records={name: Record(small(own.expected), small(own.chosen)) for name, own in model.records.items()},
    ).stored()
    Path(folder).mkdir()
    Path(folder, "model.npz").write_bytes(stored.to_bytes())
    write_manifest(Location.of(folder), new_manifest("model", stored.settings, {}))


examples = Path(sys.argv[1])
with (examples / "energy.csv").open() as file:
    labelled = [
        {"id": row["id"], "title": row["title"], "text": row["abstract"], "keyphrases": row["keywords"].split("; ")}
        for row in csv.DictReader(file)
    ]
unseen = [json.loads(line) for line in (examples / "corpus" / "abstracts.jsonl").read_text().splitlines()]
unseen.append({"id": "paper", "title": "", "text": (examples / "corpus" / "paper.txt").read_text(), "keyphrases": []})
documents = [row | {"year": 2000 + at, "language": "English"} for at, row in enumerate(unseen + labelled)]
table = pa.table({name: [row[name] for row in documents] for name in ("id", "title", "text")})
write_jsonl("documents.jsonl", documents)
write_jsonl("labelled.jsonl", labelled)
write_jsonl("first.jsonl", [documents[0] | {"text": "An early draft."}, *documents[1:5], documents[20]])
write_jsonl("second.jsonl", documents[:6])
Path("counts.tsv").write_text("heat\t5000\npump\t900\nheat pump\t40\npeak demand\t25\n")

spark = kpe_spark.spark.session.start_session("samples", "local[1]", text_bytes=0)
spark.conf.set("spark.sql.shuffle.partitions", "1")
kpe_spark.spark.session.session = lambda *_: nullcontext(spark)

kpe("extract documents.jsonl -o keyphrases --keep-text --keep-columns year,language")
kpe("extract second.jsonl -o keyphrases-jsonl --format jsonl --top-k 3")
kpe("build-idf documents.jsonl -o idf")
kpe("build-idf counts.tsv -o ngram-counts")
kpe("build-titles documents.jsonl -o titles")
kpe("build-wikipedia documents.jsonl -o wikipedia --partitions 1")
for style in ("phrases", "tags"):
    write_small_start(style, "start")
    kpe(f"train labelled.jsonl -o model-ranker-{style} --model start")
    shutil.rmtree("start")
for method in TRAINABLE[1:]:
    kpe(f"train labelled.jsonl -o model-{method} --method {method}")
for name in ("first", "second"):
    kpe(f"index {name}.jsonl --index index --prune --keep-columns year,language")
kpe("index second.jsonl --index index-exemplar --method exemplar --window 3")

frame = spark.createDataFrame(table.to_pylist())
stages = [KeyphraseEstimator(titleCol="title", topK=5, stopWords=["frost"], warningsCol="notes")]
Pipeline(stages=stages).fit(frame).save("pipeline")
KeyphraseEstimator(titleCol="title", methodSettings={"window": 3}, maxWords=3).save("estimator")

uses = {folder.name: {"model": folder.name} for folder in sorted(Path().glob("model-*"))}
uses["model-ranker-phrases, with tables"] = {"model": "model-ranker-phrases", "tables": ["idf", "titles"]}
with Path("top-five.jsonl").open("w") as file:
    for name, keywords in uses.items():
        rows = Extractor(top_k=5, **keywords).extract_batch(table)["keyphrases"].to_pylist()
        found = [{each["key"]: round(each["score"], 5) for each in row} for row in rows]
        print(json.dumps({"name": name, "keywords": keywords, "found": found}), file=file)

client = MagicMock(**{"indices.exists.return_value": False})
with patch.object(opensearch.helpers, "streaming_bulk", return_value=[]), patch.object(opensearch.helpers, "scan"):
    opensearch._export(client, Store(Location.of("index")).current(), opensearch.Target("", "sample"), print)
mapping = client.indices.create.call_args.kwargs["body"]
mapping["mappings"] |= client.indices.put_mapping.call_args.kwargs["body"]
write_json("opensearch-mapping.json", mapping)

commands = get_command(app).commands
write_json(
    "interface.json",
    {
        "flags": {
            name: " ".join(opt for flag in command.params for opt in flag.opts if opt.startswith("-"))
            for name, command in commands.items()
        },
        "stages": {
            stage.__name__: " ".join(name for name, _ in inspect.getmembers(stage) if not name.startswith("_"))
            for stage in (KeyphraseEstimator, KeyphraseExtractor)
        },
    },
)
for name in ("labelled.jsonl", "first.jsonl", "second.jsonl", "counts.tsv", *Path().rglob(".*.crc")):
    Path(name).unlink()
