"""These are the `pyspark.ml` stages. Saved pipelines name these classes, so they stay in this module."""

import posixpath
from collections.abc import Callable
from os import PathLike, fspath
from typing import Any, Self

from pyspark.errors import AnalysisException
from pyspark.ml import Estimator, Model
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsReader, DefaultParamsWritable, DefaultParamsWriter
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.errors import InputError, SettingsError
from kpe_spark.languages import default_language
from kpe_spark.methods.registry import METHODS, styles
from kpe_spark.pipeline import Choices, Pipeline
from kpe_spark.spark.column import keyphrase_column
from kpe_spark.spark.executors import require_executors
from kpe_spark.spark.fitted_idf import FittedIdf
from kpe_spark.store.manifest import FORMAT_VERSIONS, warn_of_older_tokeniser
from kpe_spark.tables.ngram_table import MIN_COUNT, MOST_WORDS, Counting

__all__ = ["KeyphraseEstimator", "KeyphraseExtractor"]


def _param(name: str, doc: str, convert: Callable[[Any], Any] = TypeConverters.toString) -> Any:
    return Param(Params._dummy(), name, doc, convert)


def _getter(name: str) -> Callable[[Any], Any]:
    return lambda stage: stage.getOrDefault(name) if stage.isDefined(name) else None


def _setter(name: str) -> Callable[[Any, Any], Any]:
    return lambda stage, value: stage.setParams(**{name: value})


def _strings(value: Any) -> list[str]:
    """Returns a list in which one string is one item, and not its letters."""
    return [fspath(item) for item in ([value] if isinstance(value, str | PathLike) else value)]


def _top_k(value: Any) -> int | str:
    return "auto" if value == "auto" else TypeConverters.toInt(value)


class _Stage(HasInputCol, HasOutputCol, DefaultParamsReadable[Any], DefaultParamsWritable):
    titleCol = _param("titleCol", "the column with titles")
    warningsCol = _param("warningsCol", "a column to add for warnings; with it, a document that fails stops nothing")
    method = _param("method", f"one of {', '.join(METHODS)}")
    topK = _param("topK", "the most phrases for a document, or 'auto'", _top_k)
    style = _param("style", f"the method's bundled model: {' or '.join(styles())}")
    minScore = _param("minScore", "leave out phrases that score less", TypeConverters.toFloat)
    tables = _param("tables", "folders from the build commands, or an index", _strings)
    model = _param("model", "a folder from kpe train", fspath)
    stopWords = _param("stopWords", "words that no phrase may hold", _strings)
    stopPhrases = _param("stopPhrases", "phrases never to return", _strings)
    vocabulary = _param("vocabulary", "a list, CSV or SKOS file of the only terms to return", fspath)
    methodSettings = _param("methodSettings", "the method's own, named as the keywords of Extractor", dict)

    setInputCol, setOutputCol = _setter("inputCol"), _setter("outputCol")
    getTitleCol, setTitleCol = _getter("titleCol"), _setter("titleCol")
    getWarningsCol, setWarningsCol = _getter("warningsCol"), _setter("warningsCol")
    getMethod, setMethod = _getter("method"), _setter("method")
    getTopK, setTopK = _getter("topK"), _setter("topK")
    getStyle, setStyle = _getter("style"), _setter("style")
    getMinScore, setMinScore = _getter("minScore"), _setter("minScore")
    getTables, setTables = _getter("tables"), _setter("tables")
    getModel, setModel = _getter("model"), _setter("model")
    getStopWords, setStopWords = _getter("stopWords"), _setter("stopWords")
    getStopPhrases, setStopPhrases = _getter("stopPhrases"), _setter("stopPhrases")
    getVocabulary, setVocabulary = _getter("vocabulary"), _setter("vocabulary")
    getMethodSettings, setMethodSettings = _getter("methodSettings"), _setter("methodSettings")

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self._setDefault(inputCol="text", outputCol="keyphrases", topK=10)
        self._setDefault(tables=[], stopWords=[], stopPhrases=[], methodSettings={})
        self.setParams(**params)

    def setParams(self, **params: Any) -> Self:
        """Sets params by name. None puts a param back to its default."""
        for name, value in params.items():
            if not self.hasParam(name):
                raise TypeError(f"{type(self).__name__} has no param '{name}': {[it.name for it in self.params]}.")
            self.clear(self.getParam(name)) if value is None else self._set(**{name: value})
        return self

    def write(self) -> "_Writer":
        return _Writer(self)

    @classmethod
    def read(cls) -> "_Reader":
        return _Reader(cls)

    def _pipeline(self) -> Pipeline:
        own = dict(self.getMethodSettings())
        choices = Choices(
            method=self.getMethod(),
            top_k=self.getTopK(),
            style=self.getStyle(),
            min_score=self.getMinScore(),
            tables=self.getTables(),
            model=self.getModel(),
            stop_words=self.getStopWords(),
            stop_phrases=self.getStopPhrases(),
            vocabulary=self.getVocabulary(),
            vocabulary_encoding=own.pop("vocabulary_encoding", Choices.vocabulary_encoding),
            method_settings=own,
        )
        return Pipeline.load(choices)

    def _title_and_text(self, frame: DataFrame) -> tuple[Column, Column]:
        title = _text_column(frame, self.getTitleCol()) if self.getTitleCol() else F.lit(None).cast("string")
        return title, _text_column(frame, self.getInputCol())


class KeyphraseExtractor(_Stage, Model):
    """Adds a column of keyphrases. Params are keywords; `explainParams()` lists them."""

    _idf: FittedIdf | None = None

    def _transform(self, dataset: DataFrame) -> DataFrame:
        added = {self.getOutputCol(): "keyphrases"}
        if self.getWarningsCol():
            added[self.getWarningsCol()] = "warnings"
        names = [name.lower() for name in (*dataset.columns, self.getOutputCol(), self.getWarningsCol() or "")]
        if taken := [name for name in added if names.count(name.lower()) > 1]:
            raise SettingsError(f"There is a column '{taken[0]}' already. Choose another outputCol or warningsCol.")
        title, text = self._title_and_text(dataset)
        pipeline = self._pipeline()
        if self._idf:
            _refuse_given_idf(pipeline)
            pipeline = pipeline.with_idf(self._idf.table)
        require_executors(dataset.sparkSession)
        found = keyphrase_column(dataset.sparkSession, title, text, pipeline, strict=not self.getWarningsCol())
        both = dataset.withColumn(self.uid, found)
        return both.withColumns({name: both[self.uid][field] for name, field in added.items()}).drop(self.uid)


class KeyphraseEstimator(_Stage, Estimator[KeyphraseExtractor]):
    """Counts a collection's IDF table, as `kpe build-idf` does, and gives a `KeyphraseExtractor` that carries it."""

    minCount = _param("minCount", "leave out n-grams that fewer documents hold", TypeConverters.toInt)
    maxWords = _param("maxWords", "the most words in an n-gram", TypeConverters.toInt)

    getMinCount, setMinCount = _getter("minCount"), _setter("minCount")
    getMaxWords, setMaxWords = _getter("maxWords"), _setter("maxWords")

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._setDefault(minCount=MIN_COUNT, maxWords=MAX_WORDS)

    def _fit(self, dataset: DataFrame) -> KeyphraseExtractor:
        if self.getMinCount() < 1 or not 1 <= self.getMaxWords() <= MOST_WORDS:
            raise SettingsError(f"minCount must be at least 1, and maxWords from 1 to {MOST_WORDS}.")
        title, text = self._title_and_text(dataset)
        pipeline = self._pipeline()
        _refuse_given_idf(pipeline)
        require_executors(dataset.sparkSession)
        extractor = self._copyValues(KeyphraseExtractor())
        documents = dataset.select(title.alias("title"), text.alias("text"))
        extractor._idf = FittedIdf.fit(documents, Counting(pipeline.language, self.getMinCount(), self.getMaxWords()))
        return extractor


def _refuse_given_idf(pipeline: Pipeline) -> None:
    if pipeline.statistics.given("idf"):
        raise SettingsError("A fitted stage has its own IDF table, so tables may only give the other kinds.")


def _text_column(frame: DataFrame, name: str) -> Column:
    """A column's own name comes first, dots and all. Else it may be a path into a struct."""
    column = F.col(f"`{name.replace('`', '``')}`" if name in frame.columns else name)
    try:
        [(_, kind)] = frame.select(column).dtypes
    except AnalysisException:
        raise InputError(f"There is no one column '{name}' among {frame.columns}.") from None
    if not kind.startswith(("string", "varchar", "char", "void")):
        raise InputError(f"Column '{name}' holds {kind}, not text.")
    return column.cast("string")


class _Writer(DefaultParamsWriter):
    def saveImpl(self, path: str) -> None:
        idf: FittedIdf | None = getattr(self.instance, "_idf", None)
        if idf:
            idf.save(SparkSession.active(), posixpath.join(path, "idf"))
        ours = {"format_version": FORMAT_VERSIONS["stage"], "idf": idf and idf.manifest}
        self.saveMetadata(self.instance, path, self.sc, {"kpe": ours})


class _Reader(DefaultParamsReader[Any]):
    def load(self, path: str) -> Any:
        ours = self.loadMetadata(path, self.sc).get("kpe")
        if not ours:
            raise InputError(f"{path} holds no stage of kpe-spark.")
        if ours["format_version"] > FORMAT_VERSIONS["stage"]:
            raise InputError(f"{path} was saved by a newer release. Upgrade kpe-spark.")
        stage = super().load(path)
        if ours["idf"]:
            warn_of_older_tokeniser(ours["idf"], default_language().tokens.version, path, "fit it again")
            stage._idf = FittedIdf.load(SparkSession.active(), posixpath.join(path, "idf"), ours["idf"])
        return stage
