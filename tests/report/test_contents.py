import shutil

import pytest

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.report import gold, phrases
from kpe_spark.report.contents import gather
from kpe_spark.report.sample import CHANGED, NO_TEXT
from kpe_spark.report.source import Source
from kpe_spark.training.evaluation import evaluate_files
from scripts.shared_data import ENGLISH
from tests.report.reports import extracted, made_up, write_run
from tests.support import ABSTRACTS, CORPUS, STORED, kpe, write_jsonl


def contents_of(folder, documents=None, labelled=None):
    inputs = documents and Inputs.find([documents]), labelled and Inputs.find([labelled], Columns(content="labelled"))
    return gather(Source.of(folder), *inputs)


def test_phrases_are_chosen_in_a_sample_and_counted_in_all(tmp_path, monkeypatch):
    monkeypatch.setattr(phrases, "SAMPLED_DOCUMENTS", 1000)
    usual = {"peat": 2, "Peat bog": 10, "moss": 3}
    rows = [made_up(n, f"rare {n}", *(name for name in usual if n % usual[name] == 0)) for n in range(30_000)]
    one, other = (contents_of(write_run(tmp_path / f"{step}", rows[::step])) for step in (1, -1))
    assert one.leading[:3] == [(("peat",), 15_000), (("moss",), 10_000), (("Peat bog",), 3000)]
    assert one.pairs == [(("peat", "moss"), 5000), (("moss", "Peat bog"), 1000)]
    assert 900 < one.survey.sampled < 1100 and len(one.sample) == 200
    assert (one.leading, one.sample) == (other.leading, other.sample)


def test_problems_are_grouped_by_reason_and_all_counted(tmp_path):
    reasons = [f"the id repeats that of a.csv, line {n}" for n in range(7)]
    reasons += [f"the row has {n} cells and the header 2; a quote is missing" for n in (3, 4, 5)]
    reasons += ["not valid UTF-8"] * 2 + [f"odd {'x' * n}: {n}" for n in range(30)]
    rejects = [{"source": f"line {n}", "reason": reason} for n, reason in enumerate(reasons)]
    contents = contents_of(write_run(tmp_path / "run", [made_up(1, warnings=["foreign"]), made_up(2, "peat")], rejects))
    assert [group[:2] for group in contents.rejects[:3]] == [
        ("the id repeats an earlier one", 7),
        ("the row has N cells and the header N; a quote is missing", 3),
        ("not valid UTF-8", 2),
    ]
    assert len(contents.rejects) == 21 and sum(group.documents for group in contents.rejects) == len(rejects)
    assert contents.survey.warned.groups() == [("foreign", 1, [("1", "foreign")])]
    assert contents.survey.without_keyphrases == 1


def test_the_curve_has_the_figures_of_evaluate(tmp_path):
    labelled = write_jsonl(
        tmp_path / "a.jsonl", [row | {"keyphrases": [*row["keyphrases"], "zebra"]} for row in ABSTRACTS]
    )
    run = write_run(tmp_path / "run", extracted(ABSTRACTS[1:], top_k=15))
    scores = contents_of(run, labelled=labelled).scores
    expected = evaluate_files(run, Inputs.find([labelled], Columns(content="labelled")), ENGLISH).scores
    for name, curve in (("all", scores.curve), ("present", scores.present_curve)):
        for k in (5, 10, 15):
            assert curve[k - 1] == pytest.approx((k, *expected[name]["by_document"][str(k)].values()))
    assert scores.without_row == 1 and scores.absent >= 10
    assert scores.hits + scores.missed + scores.absent == sum(len(row["keyphrases"]) + 1 for row in ABSTRACTS)


def test_hits_and_misses_of_a_sample_of_the_labelled(tmp_path, monkeypatch):
    monkeypatch.setattr(gold, "MOST_DOCUMENTS", 5)
    documents = [{"id": n, "text": "Peat bogs hold moss."} for n in range(1000)]
    documents[:8] = [row | {"keywords": "peat bog; moss; carbon"} for row in documents[:8]]
    run = write_run(tmp_path / "run", [made_up(n, "Peat bogs", "hold") for n in range(1000)])
    contents = contents_of(run, write_jsonl(tmp_path / "a.jsonl", documents))
    assert [shown.marks for shown in contents.sample if shown.marks] == [({"Peat bogs"}, ["moss"], ["carbon"])] * 5
    assert (contents.scores.scored, contents.scores.labelled, contents.scores.often_missed) == (5, 8, [("moss", 5)])


def test_text_that_is_lost_or_changed_is_not_highlighted(tmp_path):
    run = write_run(tmp_path / "run", extracted(ABSTRACTS[:3]))
    documents = [ABSTRACTS[0], ABSTRACTS[1] | {"text": "New. " + ABSTRACTS[1]["text"]}]
    with pytest.warns(match="lacks 1 of the 3"):
        sample = {shown.id: shown for shown in contents_of(run, write_jsonl(tmp_path / "a.jsonl", documents)).sample}
    same, changed, lost = (sample[row["id"]] for row in ABSTRACTS[:3])
    assert ("cold climates", True) in same.title and "".join(text for text, _ in same.text) == ABSTRACTS[0]["text"]
    assert (same.note, changed.note, lost.note, changed.text) == (
        None,
        CHANGED,
        NO_TEXT,
        [(documents[1]["text"], False)],
    )


@pytest.mark.parametrize("kind, documents", [("keyphrases", 10), ("index", 9)])
def test_stored_samples(kind, documents):
    contents = contents_of(STORED / "v1" / kind, CORPUS / "abstracts.jsonl" if kind == "keyphrases" else None)
    assert len(contents.sample) == documents and all(shown.text and not shown.note for shown in contents.sample)


def test_a_page_is_bounded_whatever_the_documents(tmp_path, capsys):
    documents = [{"id": f"{n}" * 5000, "title": "Peat " * 5000, "text": "Moss & <peat> " * 5000} for n in range(1, 4)]
    rows = extracted(documents) + [made_up(n, *(f"{n}{k}" * 400 for k in range(100))) for n in range(2)]
    arguments = write_run(tmp_path / "run", rows), "--documents", write_jsonl(tmp_path / "a.jsonl", documents)
    with pytest.warns(match="lacks 2"):
        kpe(capsys, "report", *arguments, "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert len(page) < 5 * 20_000 and "of 70,000 characters" in page and "and 70 more" in page


def test_nothing_is_overwritten_by_mistake(tmp_path, capsys):
    run, page = shutil.copytree(STORED / "v1" / "keyphrases", tmp_path / "run"), tmp_path / "new" / "a.html"
    kpe(capsys, "report", run, "-o", page)
    kpe(capsys, "report", run, "-o", page, "--overwrite")
    (tmp_path / "mine.html").write_text("Mine")
    for arguments, message in (
        ([run, "-o", page], "Pass --overwrite"),
        ([run, "-o", tmp_path / "mine.html", "--overwrite"], "not a report"),
        ([run, "-o", run / "a.html"], "lies inside"),
        ([run, "-o", tmp_path], "is a folder"),
        ([STORED / "v1" / "idf", "-o", page], "of kind 'idf'"),
        (
            [run, "-o", page, "--overwrite", "--gold", CORPUS / "abstracts.jsonl", "--id-column", "title"],
            "No id is in both",
        ),
    ):
        assert message in kpe(capsys, "report", *arguments, code=1).err
    next(run.glob("*.parquet")).unlink()
    assert "0 rows where 10" in kpe(capsys, "report", run, "-o", page, "--overwrite", code=1).err
