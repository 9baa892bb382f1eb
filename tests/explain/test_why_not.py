import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kpe_spark import SettingsError, phrase_key
from kpe_spark.explain.case import Case
from kpe_spark.explain.scores import explainer
from kpe_spark.explain.why_not import why_not
from tests.support import ABSTRACTS, messy_text, pipeline_of

TEXT = ABSTRACTS[0]["text"] + " The cost, size and noise are in Table 2 (Smith, 2009). The organization agrees."
LATE = "It is so. " * 300 + "We saw a peat bog."
PAPER = "Peat bogs\n\nAnn Lee, Northern Institute\n\nAbstract\n" + "Peat bogs store carbon for a long time. " * 5


def asked(phrase, text=TEXT, method=None, top_k=3, **options):
    return why_not(Case.of(pipeline_of(method, top_k, **options), "", text), phrase)


@pytest.mark.parametrize(
    "phrase, options, rule, words",
    [
        ("Air source heat pump", {"top_k": 10}, "returned", "is returned"),
        ("timer", {}, "top-k", "--top-k 3 ends at 3"),
        ("timer", {"min_score": 0.5}, "min-score", "below --min-score 0.5"),
        ("solar heat", {}, "absent", 'lacks "solar"'),
        ("pump heat", {}, "absent", "not side by side"),
        ("worse. We describe", {}, "sentence", "not in one sentence"),
        ("cost, size", {}, "punctuation", '","'),
        ("size and noise", {}, "stop-word", '"and" is a stop word'),
        ("of performance", {}, "stop-word", 'ends with "of"'),
        ("heat pumps", {"stop_words": ["Heat"]}, "stop-word", "your stop words"),
        ("heat pumps", {"stop_phrases": ["heat pump"]}, "stop-phrase", "your stop phrases"),
        ("Smith", {}, "apparatus", "citation"),
        ("the", {}, "no-content", "only stop words"),
        ("pumps lose", {}, "grammar", "plural noun + verb"),
        ("Air-source heat pumps lose heating capacity", {}, "length", "6 tokens"),
        ("peat bog", {"text": LATE}, "late", "first 800 tokens"),
        ("Northern Institute", {"text": PAPER}, "metadata", "authors"),
        ("heat pumps lose heating", {"method": "hulth"}, "length", "at most 3"),
        ("frost", {"method": "kim-kan"}, "rule-1", "only once"),
        (
            "peat bog carbon flux",
            {"method": "kea", "text": "We saw the peat bog carbon flux."},
            "rule-2",
            "three words",
        ),
        ("coefficient of performance", {"rules": "1-5"}, "rule-6", "Rule 6"),
        ("performance coefficient", {"method": "kim-kan"}, "top-k", "It ranks"),
        ("backup heating", {"method": "exemplar"}, "part", '"electric backup heating"'),
        ("size", {"method": "exemplar", "clustering": "none"}, "frequent-word", "frequent in English"),
        ("fixed timer", {"method": "exemplar", "cluster_share": 0.01}, "no-exemplar", "no exemplar"),
        (
            "distributed file system",
            {"variant": "paper", "text": "It is a distributed file system."},
            "grammar",
            "pattern",
        ),
        ("pumps lose", {"method": "textrank"}, "grammar", "adjectives and nouns"),
        ("heat pump", {"vocabulary": ["Heat pumps"]}, "returned", "1 of 1"),
        ("heat pump", {"vocabulary": ["Peat"]}, "vocabulary", "no label"),
        ("peat", {"vocabulary": ["Peat"]}, "absent", 'term "Peat"'),
        ("organ", {"vocabulary": ["Organ"]}, "form", '"organization"'),
        ("frost", {"vocabulary": ["Frost"], "stop_phrases": ["frost"]}, "stop-phrase", "your stop phrases"),
        ("Smith", {"vocabulary": ["Smith"]}, "apparatus", "citation"),
    ],
)
def test_the_rule_is_named(phrase, options, rule, words):
    verdict = asked(phrase, **options)
    assert verdict.rule == rule and words in verdict.reason, verdict


def test_a_longer_list_has_the_phrase_at_the_rank_named():
    verdict = asked("evaporator")
    last = pipeline_of(None, verdict.rank).run([""], [TEXT])[0][0][-1]
    assert (last.phrase, last.score) == ("evaporator", verdict.score)


def test_a_question_needs_a_word():
    with pytest.raises(SettingsError, match="has no word"):
        asked(" ? ")


@pytest.mark.parametrize(
    "options",
    [{"method": method} for method in ("ranker", "kim-kan", "hulth", "exemplar", "textrank", "tfidf")]
    + [{"method": None, "vocabulary": ["heat pump", "coral", "IL-6", "the", "Water", "R&D", "mouse"]}],
    ids=str,
)
@settings(max_examples=40)
@given(messy_text, st.data())
def test_any_piece_of_any_text_gets_an_answer_that_agrees_with_the_results(options, text, data):
    case = Case.of(pipeline_of(top_k=2, **options), "", text)
    assume(len(case.batch.word))
    explain, returned = explainer(case), case.returned.candidate.tolist()
    for _ in range(5):
        first = data.draw(st.integers(0, len(case.batch.word) - 1))
        phrase = case.written(first, min(data.draw(st.integers(1, 4)), len(case.batch.word) - first))
        if any(map(str.isalnum, phrase_key(phrase))):
            verdict = why_not(case, phrase)
            assert (verdict.rule == "returned") == (verdict.candidate in returned)
            assert verdict.candidate is None or explain(verdict.candidate).reasons
            assert verdict.rule == "returned" or "vocabulary" in options or phrase_key(phrase) not in case.returned.key
