"""What several test files share."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import strategies as st

from kpe_spark import Extractor
from kpe_spark.candidates.phrases import find_candidates
from kpe_spark.candidates.spans import span_keys
from kpe_spark.cli import main
from kpe_spark.features.context import Context
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import new_manifest, write_manifest
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.analysis import analyse
from scripts.shared_data import DATA, ENGLISH, ROOT

CORPUS = ROOT / "examples" / "corpus"
ENERGY, VOCABULARY = (ROOT / "examples" / name for name in ("energy.csv", "vocabulary.csv"))
STORED = ROOT / "tests" / "data" / "stored"
PAPER = (CORPUS / "paper.txt").read_text()

needs_corpora = pytest.mark.skipif(not DATA.is_dir(), reason="the public corpora are absent; set KPE_DATA")

_PIECES = [
    *"the a of for and is heat pump pumps coral reefs Water IL-6 C++ R&D 3.14 U.S. e.g. don't agent's café".split(),
    *" \n\t\r\f.,;:-/()'\"&+#@_\0",
    *["\r\n", "\n\n", "-\n", "\u00ad", "\u2013", "\u2019", "\u200b", "\u0301", "ﬁ", "İ", "ß", "½", "🌋", "高速"],
    *["\nABSTRACT\n", "\n1. INTRODUCTION\n", "\nReferences\n", "\n[1] ", "http://", "www."],
    *r"$ \( \) \cite{ } <i> &nbsp; Smith (2009) = ² ,3 Fig. © mice METHODS:".split(),
    *[" "] * 20,
]
# Text that reaches the rules far more often than random characters do.
messy_text = st.lists(st.sampled_from(_PIECES), max_size=60).map("".join)
any_text = messy_text | st.text(max_size=80)


def kpe(capsys, *arguments, code=0):
    """A command's standard output and error, from this process."""
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    printed = capsys.readouterr()
    assert stopped.value.code == code, printed.err
    return printed


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


ABSTRACTS = read_jsonl(CORPUS / "abstracts.jsonl")


def read(path, encoding="utf-8", **columns):
    return list(Inputs.find([path], Columns(**columns), encoding=encoding).documents())


def context_of(*texts, title=""):
    batch = analyse([title] * len(texts), texts, ENGLISH)
    return Context(batch, find_candidates(batch), Statistics())


def candidate_keys(context):
    return span_keys(context.batch, context.candidates.first, context.candidates.length)


def write_table(folder, df, documents, kind="idf", postings=None):
    """A table as `build-idf` leaves it, with no Spark."""
    folder.mkdir()
    counts = list(df.values())
    pq.write_table(pa.table({"ngram": list(df), "df": counts, "tf": counts}), folder / "part-0.parquet")
    totals = {"written": documents, "ngrams": len(df), "greatest_df": documents, "postings": postings or sum(counts)}
    write_manifest(
        Location.of(folder),
        new_manifest(kind, {"min_count": 1, "max_words": 5}, totals, tokeniser=ENGLISH.tokens.version),
    )
    return folder


def read_rows(folder):
    """The rows of an output folder, in order of id."""
    return sorted(pq.read_table(folder).to_pylist(), key=lambda row: row["id"] or "")


def read_rejects(folder):
    return [
        row for file in sorted(Path(folder, "_rejects").glob("*.parquet")) for row in pq.read_table(file).to_pylist()
    ]


def pipeline_of(method=None, top_k=10, **keywords):
    return Extractor(method, top_k, **keywords)._pipeline
