from kpe_spark.candidates.phrases import EARLY_TOKENS
from tests.support import candidate_keys, context_of


def counts(text):
    context = context_of(text)
    return dict(zip(candidate_keys(context), context.candidates.count.tolist(), strict=True))


def test_noun_phrases_and_their_parts_are_candidates():
    assert counts("The new heat pump improves the quality of service.") == dict.fromkeys(
        ["new heat", "new heat pump", "heat", "heat pump", "pump", "qualiti", "qualiti of servic", "servic"], 1
    )


def test_variants_share_one_count():
    assert counts("Real-time systems are hard. We build a real time system.")["real time system"] == 2


def test_a_single_word_counts_only_as_a_noun():
    assert counts("They will control the valve. The control is stiff.")["control"] == 1


def test_a_late_phrase_must_recur():
    found = counts("It was so. " * (EARLY_TOKENS // 4) + "We saw a heron. We saw an otter. The otter swam.")
    assert found == {"otter": 2}
