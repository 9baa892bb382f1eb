import bz2
import math
import random
import shutil
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pyarrow.parquet as pq
import pytest

from kpe_spark import Extractor, InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.spark import shipping
from kpe_spark.spark.dumps import read_dump
from kpe_spark.spark.extract import run_extract
from kpe_spark.spark.wikipedia import run_build_wikipedia
from kpe_spark.store.output import Output
from kpe_spark.tables.statistics import Statistics
from kpe_spark.tables.wikipedia import MEASURES, Pruning
from kpe_spark.text.keys import hash_texts
from scripts.shared_data import DATA, ENGLISH, as_table
from tests.support import ABSTRACTS, needs_corpora, pipeline_of, read_rejects, read_rows, write_jsonl

# Each is its own stem. "iron" is in every page, and the last two never share one.
WORDS = "heat pump tank water steam coal wind salt sand iron zinc gold".split()
NO_PRUNING = Pruning(min_count=1, max_concepts=0, frequent_rate=100_000)


def random_page(number):
    draw = random.Random(number)
    words = [*draw.sample(WORDS[:9], 4), WORDS[10 + number % 2], "the"]
    return [["iron"], *(draw.choices(words, k=draw.randint(2, 6)) for _ in range(3))]


PAGES = [random_page(number) for number in range(40)]
DOCUMENTS = [
    {"id": id, "text": " ".join(" ".join(sentence).capitalize() + "." for sentence in page)}
    for id, page in enumerate(PAGES)
]
TF = [Counter(word for sentence in page for word in sentence if word != "the") for page in PAGES]
ADJACENT = [Counter(frozenset(pair) for sentence in page for pair in pairwise(sentence)) for page in PAGES]


def brute_force(a, b):
    N, T = len(PAGES), sum(tf.total() for tf in TF)
    p_a, p_b, p_ab = (sum(all(tf[word] for word in words) for tf in TF) for words in ([a], [b], [a, b]))
    t_a, t_b = (sum(tf[word] for tf in TF) for word in (a, b))
    adjacent = [pairs[frozenset([a, b])] for pairs in ADJACENT]
    C_a, C_b = ([tf[word] * math.log(N / p) for tf in TF] for word, p in ((a, p_a), (b, p_b)))
    lengths = math.hypot(*C_a) * math.hypot(*C_b)

    def log2(ratio):
        return math.log2(ratio) if ratio else -math.inf

    return {
        "cos": np.dot(C_a, C_b) / lengths if lengths else 0,
        "euc": math.dist(C_a, C_b),
        "pmi_p": log2(N * p_ab / (p_a * p_b)),
        "pmi_t": log2(T * sum(adjacent) / (t_a * t_b)),
        "pmi_c": log2(N * sum(map(bool, adjacent)) / (p_a * p_b)),
        "ngd": (log2(max(p_a, p_b)) - log2(p_ab)) / (log2(N) - log2(min(p_a, p_b))),
        "shared_pages": p_ab,
    }


def build(spark, source, folder, pruning=NO_PRUNING, partitions=None):
    inputs = Inputs.of_articles([source], Columns())
    return run_build_wikipedia(spark, inputs, Output.checked(folder, False, []), ENGLISH, pruning, partitions)


@pytest.fixture(scope="module")
def tables(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wikipedia")
    build(spark, write_jsonl(folder / "pages.jsonl", DOCUMENTS), folder / "tables", partitions=3)
    return folder / "tables"


@pytest.mark.parametrize("measure", MEASURES)
def test_every_pair_equals_brute_force(tables, measure):
    assert brute_force("zinc", "gold")["shared_pages"] == 0
    wikipedia = Statistics.load([tables], ENGLISH).wikipedia.load(measure)
    found = wikipedia.measure(measure, hash_texts(WORDS), *np.triu_indices(len(WORDS), 1))
    assert found.tolist() == pytest.approx([brute_force(*pair)[measure] for pair in combinations(WORDS, 2)], abs=1e-9)


@pytest.mark.each_spark
def test_the_stored_tables_equal_brute_force(tables):
    pairs = pq.read_table(tables / "pairs").to_pylist()
    expected = {pair for page in ADJACENT for pair in page if len(pair - {"the"}) == 2}
    assert {frozenset([row["term"], row["other"]]) for row in pairs} == expected
    for row in pairs:
        for name, value in brute_force(row["term"], row["other"]).items():
            assert name in ("cos", "euc") or row[name] == pytest.approx(value, abs=1e-9)

    id_of = {row["page"]: int(row["id"]) for row in pq.read_table(tables / "pages").to_pylist()}
    assert sorted(id_of) == sorted(id_of.values()) == list(range(40))
    for row in pq.read_table(tables / "terms").to_pylist():
        counts = {id: tf[row["term"]] for id, tf in enumerate(TF) if row["term"] in tf}
        weights = {id_of[page]: weight for page, weight in zip(row["concepts"], row["weights"], strict=True)}
        assert weights == pytest.approx({id: count * math.log(40 / len(counts)) for id, count in counts.items()})
        assert (row["pages"], row["count"]) == (len(counts), sum(counts.values()))

    totals = sum(TF, Counter())
    frequent = {word for word, count in totals.items() if count > totals.total() / 10}
    assert frequent and set(pq.read_table(tables / "frequent_words")["term"].to_pylist()) == frequent


def as_dump(documents, others=""):
    pages = "".join(
        f"<page><title/><ns>0</ns><id>{row['id']}</id><revision><text>{row['text']}</text></revision></page>\n"
        for row in documents
    )
    return f"<mediawiki>\n<siteinfo/>\n{others}{pages}</mediawiki>\n".encode()


@pytest.mark.each_spark
def test_a_dump_gives_the_tables_of_its_articles(spark, tables, tmp_path):
    others = (
        "<page><ns>1</ns><id>90</id></page><page><ns>0</ns><id>91</id><redirect/></page><page><title>X</title><</page>"
    )
    (tmp_path / "dump.xml.bz2").write_bytes(bz2.compress(as_dump(DOCUMENTS[::-1], others)))
    manifest = build(spark, tmp_path / "dump.xml.bz2", tmp_path / "out", partitions=1)
    assert [manifest["counts"][name] for name in ("read", "written", "rejected", "left_out")] == [41, 40, 1, 2]
    assert read_rejects(tmp_path / "out")[0]["source"].endswith("dump.xml.bz2, page X")
    assert manifest["fingerprints"]["content"] == Statistics.load([tables], ENGLISH).wikipedia.fingerprint


def multistream():
    """Whole bz2 streams one after another, cut anywhere, as in Wikimedia's multistream dumps."""
    draw = random.Random(0)
    dump = as_dump({"id": id, "text": draw.randbytes(500).hex()} for id in range(600))
    return [bz2.compress(dump[start : start + 50_000]) for start in range(0, len(dump), 50_000)]


@pytest.mark.each_spark
def test_a_dump_is_split_among_tasks_and_no_page_is_lost(spark, tmp_path):
    (tmp_path / "dump.xml.bz2").write_bytes(b"".join(multistream()))
    spark.conf.set("spark.sql.files.maxPartitionBytes", 70_000)
    try:
        pages = read_dump(spark, Inputs.of_articles([tmp_path], Columns()).files[0])
        assert pages.rdd.getNumPartitions() > 3
        assert sorted(int(row.id) for row in pages.collect() if row.id) == list(range(600))
    finally:
        spark.conf.unset("spark.sql.files.maxPartitionBytes")


@pytest.mark.parametrize(
    "name, content",
    [
        ("between-streams.xml.bz2", b"".join(multistream()[:-1])),
        ("within-a-stream.xml.bz2", b"".join(multistream())[:-9000]),
        ("between-pages.xml", as_dump(DOCUMENTS).removesuffix(b"</mediawiki>\n")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.each_spark
def test_a_truncated_dump_is_an_error(spark, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} is truncated"):
        build(spark, tmp_path / name, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_pruning_and_repeated_titles(spark, tmp_path):
    titled = {"x": "Tank\n\nSaffron heat.", "redirect": "Tank\n\n"}
    documents = [*DOCUMENTS, *({"id": id, "title": "Tank", "text": text} for id, text in titled.items())]
    counts = build(spark, write_jsonl(tmp_path / "in.jsonl", documents), tmp_path / "out", Pruning(2, 12))["counts"]
    assert (counts["left_out"], counts["occurrences"]) == (1, sum(TF, Counter()).total() + 3)
    terms = {row["term"]: row for row in pq.read_table(tmp_path / "out" / "terms").to_pylist()}
    assert set(terms) == set(WORDS) and (terms["iron"]["pages"], len(terms["iron"]["concepts"])) == (40, 12)
    wikipedia = Statistics.load([tmp_path / "out"], ENGLISH).wikipedia.load("pmi_p")
    shared, _ = wikipedia.overlaps(*wikipedia.terms.find(hash_texts(["iron", "zinc"]))[:, None])
    assert 8 < shared[0] <= 20


def test_workers_map_the_tables_and_give_the_in_process_result(spark, tables, tmp_path, monkeypatch):
    monkeypatch.setattr(shipping, "MAPPED_BYTES", 64)
    documents = [*ABSTRACTS, *({**row, "id": str(row["id"])} for row in DOCUMENTS)]
    settings = {"relatedness": "cooccurrence+cos", "clustering": "spectral"}
    pipeline = pipeline_of("exemplar", "auto", tables=tables, **settings)
    assert isinstance(shipping.ship(spark.sparkContext, pipeline).get().method.wikipedia.evidence.page, np.memmap)
    inputs = Inputs.find([write_jsonl(tmp_path / "in.jsonl", documents)])
    run_extract(spark, inputs, Output.checked(tmp_path / "out", False, []), pipeline, partitions=3)
    expected = Extractor("exemplar", "auto", tables=tables, **settings).extract_batch(as_table(documents))
    assert read_rows(tmp_path / "out") == expected.sort_by("id").to_pylist()


def test_tables_with_a_part_missing_are_refused(tables, tmp_path):
    damaged = shutil.copytree(tables, tmp_path / "damaged")
    max((damaged / "terms").glob("*.parquet"), key=lambda path: path.stat().st_size).unlink()
    with pytest.raises(InputError, match="are damaged: terms has"):
        Extractor("exemplar", tables=damaged)


@needs_corpora
def test_real_dumps_and_both_wikiextractor_formats(spark, tmp_path):
    inputs = Inputs.of_articles([DATA / "wikipedia" / name for name in ("dumps", "wikiextractor")], Columns())
    counts = run_build_wikipedia(spark, inputs, Output.checked(tmp_path / "out", False, []), ENGLISH, Pruning())[
        "counts"
    ]
    assert (counts["written"] + counts["left_out"], counts["rejected"]) == (206 + 5 + 37 + 35, 0)
    pages = {row["term"]: row["pages"] for row in pq.read_table(tmp_path / "out" / "terms").to_pylist()}
    assert pages["anarch"] >= 3 and all(pages.get(word, 0) < 3 for word in ("px", "accessd", "colspan", "infobox"))
