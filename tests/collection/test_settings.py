import shutil
from dataclasses import replace

import pytest

from kpe_spark import SettingsError
from kpe_spark.collection.index.settings import Request
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.store.index import Snapshot
from tests.support import CORPUS, STORED, pipeline_of


def request(columns=None, min_count=2, rescore=False, method=None, top_k=10, **settings):
    return Request(
        Inputs.find([CORPUS], columns), pipeline_of(method, top_k, **settings), min_count, 5, rescore=rescore
    )


def made_by(request):
    return Snapshot(None, {"settings": request.settings(None)})


@pytest.mark.parametrize(
    "before, after, message",
    [
        ({"top_k": 15}, {}, "--top-k was 15 and is now 10"),
        ({}, {"style": "tags"}, "--style was phrases and is now tags"),
        ({}, {"method": "exemplar"}, "--method was ranker and is now exemplar"),
        ({"window": 2}, {"window": 3}, "--window was 2 and is now 3"),
        ({"window": 2}, {"variant": "paper"}, "--variant was not given and is now paper"),
        ({"variant": "paper"}, {"window": 2}, "--variant was paper and is now not given"),
        ({}, {"min_score": 0}, "--min-score was not given and is now 0.0"),
        ({}, {"min_count": 3}, "--min-count was 2 and is now 3"),
        ({"stop_words": ["a", "b"]}, {"stop_words": ["b", "c"]}, "--stop-words adds 'c' and lacks 'a'"),
        ({}, {"model": STORED / "v1" / "ranker"}, "--model is new"),
        ({"tables": [STORED / "v1" / "titles"]}, {}, "--tables is missing"),
        ({}, {"columns": Columns(id="title")}, "--id-column was not given and is now title"),
    ],
)
def test_a_change_is_named_and_refused_unless_all_is_rescored(before, after, message):
    base = made_by(request(**before))
    assert request(**before).changes_from(base) == []
    with pytest.raises(SettingsError, match=f"other settings: {message}\\. "):
        request(**after).changes_from(base)
    assert request(**after, rescore=True).changes_from(base) == [message]


def test_a_bare_rescore_does_not_drop_the_settings():
    with pytest.raises(SettingsError, match="--top-k was 15"):
        replace(request(rescore=True), inputs=None).changes_from(made_by(request(top_k=15)))


def test_a_model_may_move(tmp_path):
    moved = shutil.copytree(STORED / "v1" / "ranker", tmp_path / "moved")
    assert request(model=moved).changes_from(made_by(request(model=STORED / "v1" / "ranker"))) == []


def test_a_setting_that_the_index_predates_matters_once_it_is_used():
    base = made_by(request())
    del base.manifest["settings"]["stop_phrases"]
    assert request().changes_from(base) == []
    with pytest.raises(SettingsError, match="--stop-phrases"):
        request(stop_phrases=["heat pump"]).changes_from(base)


def test_another_idf_table_is_refused():
    with pytest.raises(SettingsError, match="counts its own"):
        request(tables=[STORED / "v1" / "idf"])
