import datetime
import json

import pytest
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import Tokenizer
from pyspark.ml.linalg import Vectors
from pyspark.sql import functions as F

from kpe_spark import Extractor, InputError, SettingsError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.ml import KeyphraseEstimator, KeyphraseExtractor
from kpe_spark.spark.statistics import run_build_table
from kpe_spark.store.locations import Location
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import Counting, load_table
from scripts.shared_data import ENGLISH, as_table
from tests.support import ABSTRACTS, CORPUS, STORED


@pytest.fixture
def frame(spark):
    return spark.createDataFrame(as_table(ABSTRACTS).to_pylist(), "id string, title string, text string")


def found(frame, column="keyphrases"):
    return {row["id"]: row.asDict(recursive=True)[column] for row in frame.collect()}


def expected(titles=True, **settings):
    documents = as_table(ABSTRACTS).select(["id", "title", "text"] if titles else ["id", "text"])
    return {row["id"]: row["keyphrases"] for row in Extractor(**settings).extract_batch(documents).to_pylist()}


@pytest.mark.each_spark
def test_gives_the_in_process_result(frame):
    assert found(KeyphraseExtractor(inputCol="text", outputCol="keyphrases").transform(frame)) == expected(False)
    stage = KeyphraseExtractor(titleCol="title", topK="auto", methodSettings={"window": 4}).setStopWords("pumps")
    assert found(stage.transform(frame)) == expected(top_k="auto", window=4, stop_words=["pumps"])
    assert found(stage.transform(frame, {stage.topK: 2})) == expected(top_k=2, window=4, stop_words=["pumps"])
    assert (stage.getTopK(), stage.getStyle(), stage.setTopK(None).getTopK()) == ("auto", None, 10)


@pytest.mark.each_spark
def test_leaves_the_session_and_other_columns_alone(spark):
    row = ("Peat bogs store carbon.", Vectors.sparse(3, {1: 2.0}), datetime.datetime(1500, 1, 2, 3), {"a": [1]}, 7)
    frame = spark.createDataFrame([row], ["the.text", "vector", "when", "map", "n"]).withMetadata("n", {"unit": "kg"})
    settings, description = spark.sql("SET").collect(), spark.sparkContext.getLocalProperty("spark.job.description")
    result = KeyphraseEstimator(inputCol="the.text").fit(frame).transform(frame)
    assert result.schema.fields[:-1] == frame.schema.fields
    [[*others, keyphrases]] = result.collect()
    assert tuple(others) == tuple(frame.first()) and "peat bog" in [keyphrase.key for keyphrase in keyphrases]
    assert spark.sql("SET").collect() == settings
    assert spark.sparkContext.getLocalProperty("spark.job.description") == description


@pytest.mark.each_spark
def test_a_bad_document_is_an_error_or_a_warning_and_never_silent(spark):
    texts = [("good", b"Peat bogs store carbon."), ("bad", b"caf\xe9"), ("null", None), ("empty", b"")]
    frame = spark.createDataFrame(texts, "id string, raw binary").withColumn("text", F.col("raw").cast("string"))
    result = KeyphraseExtractor(warningsCol="notes").transform(frame.coalesce(1)).drop("text")
    keyphrases, notes = found(result), found(result, "notes")
    assert keyphrases["good"] and [keyphrases[id] for id in ("bad", "null", "empty")] == [None, [], []]
    assert "not valid UTF-8" in notes["bad"][0] and notes["null"] == ["the text is null"] and not notes["good"]
    with pytest.raises(Exception, match=r"not valid UTF-8.*Set warningsCol"):
        KeyphraseExtractor().transform(frame).select("keyphrases").collect()
    with pytest.warns(UserWarning, match="2 of 4 rows were not counted"):
        KeyphraseEstimator().fit(frame)


@pytest.mark.each_spark
def test_explode_extracts_once(frame, capsys):
    KeyphraseExtractor(warningsCol="notes").transform(frame).select("notes", F.explode("keyphrases")).explain()
    plan = capsys.readouterr().out
    assert plan.count("ArrowEvalPython") == plan.count("extract(") == 1


@pytest.mark.each_spark
def test_an_empty_frame(frame):
    assert KeyphraseExtractor().transform(frame.where("id = ''")).collect() == []
    with pytest.raises(InputError, match="no text to fit on"):
        KeyphraseEstimator().fit(frame.limit(0))


@pytest.mark.parametrize(
    "params, error, message",
    [
        ({"inputCol": "body"}, InputError, "no one column 'body'"),
        ({"titleCol": "n"}, InputError, "'n' holds int"),
        ({"outputCol": "Title"}, SettingsError, "column 'Title' already"),
        ({"warningsCol": "keyphrases"}, SettingsError, "column 'keyphrases' already"),
        ({"method": "magic"}, SettingsError, "no method 'magic'"),
        ({"top_k": 3}, TypeError, "no param 'top_k'"),
    ],
)
@pytest.mark.each_spark
def test_faults_are_named_before_any_job(frame, params, error, message):
    with pytest.raises(error, match=message):
        KeyphraseExtractor(**params).transform(frame.withColumn("n", F.lit(1)))


@pytest.mark.each_spark
def test_a_fitted_pipeline_equals_build_idf_and_survives_saving(spark, frame, tmp_path):
    source = CORPUS / "abstracts.jsonl"
    run_build_table(
        spark, Inputs.find([source]), Output.checked(tmp_path / "idf", False, [source]), Counting(ENGLISH, 2, 3)
    )
    stages = [Tokenizer(inputCol="text", outputCol="words"), KeyphraseEstimator(titleCol="title", method="tfidf")]
    stages[1].setMaxWords(3)
    Pipeline(stages=stages).save(str(tmp_path / "unfitted"))
    Pipeline.load(str(tmp_path / "unfitted")).fit(frame).save(str(tmp_path / "fitted"))

    loaded = PipelineModel.load(str(tmp_path / "fitted"))
    assert loaded.stages[1]._idf.table.fingerprint == load_table(Location.of(tmp_path / "idf")).fingerprint
    assert found(loaded.copy().transform(frame)) == expected(method="tfidf", tables=tmp_path / "idf")
    assert found(loaded.transform(frame)) != expected(method="tfidf")
    with pytest.raises(SettingsError, match="has its own IDF table"):
        KeyphraseEstimator(tables=tmp_path / "idf").fit(frame)


def test_a_stage_from_a_newer_release_is_refused(spark, tmp_path):
    KeyphraseExtractor(topK=3).save(str(tmp_path / "stage"))
    assert KeyphraseExtractor.load(str(tmp_path / "stage")).getTopK() == 3
    [file] = (tmp_path / "stage" / "metadata").glob("part-*")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"kpe": {"format_version": 99}}))
    (file.parent / f".{file.name}.crc").unlink()
    with pytest.raises(InputError, match="newer release"):
        KeyphraseExtractor.load(str(tmp_path / "stage"))


@pytest.mark.each_spark
def test_a_stage_saved_in_format_1(frame):
    stage = KeyphraseExtractor.load(str(STORED / "v1" / "stage"))
    assert found(stage.transform(frame)) == expected(method="tfidf", top_k=3, tables=STORED / "v1" / "idf")
