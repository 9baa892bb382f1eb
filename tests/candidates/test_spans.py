from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from kpe_spark.candidates.ngrams import count_ngrams
from kpe_spark.candidates.spans import MAX_WORDS, find_spans, span_keys
from kpe_spark.text.analysis import analyse
from kpe_spark.text.keys import hash_texts
from kpe_spark.text.words import CONTENT, GENITIVE, NUMBER, POSSESSIVE, PREPOSITION
from scripts.shared_data import ENGLISH
from tests.support import messy_text

texts = st.lists(messy_text, max_size=3)


def plain_keys(text, inner_role):
    batch = analyse([""], [text], ENGLISH)
    keys = batch.words.key.take(batch.word).to_list()
    found = []
    for start in range(len(keys)):
        for end in range(start + 1, min(start + MAX_WORDS, len(keys)) + 1):
            roles = batch.role[start:end].tolist()
            if (
                max(roles[0], roles[-1]) <= NUMBER
                and CONTENT in roles
                and max(roles) <= inner_role
                and sum(role > POSSESSIVE for role in roles) <= 1
                and not batch.sentence_start[start + 1 : end].any()
            ):
                found.append(" ".join(filter(None, keys[start:end])))
    return found


@given(texts, st.sampled_from([GENITIVE, PREPOSITION]))
def test_spans_equal_a_plain_search_and_hash_as_their_keys(texts, inner_role):
    batch = analyse([""] * len(texts), texts, ENGLISH)
    spans = find_spans(batch, inner_role)
    keys = span_keys(batch, spans.first, spans.length)
    assert keys == [key for text in texts for key in plain_keys(text, inner_role)]
    assert spans.key_hash.tolist() == hash_texts(keys).tolist()


@given(texts)
def test_ngram_counts_equal_counters(texts):
    keys = [plain_keys(text, PREPOSITION) for text in texts]
    tf, df = Counter(key for found in keys for key in found), Counter(key for found in keys for key in set(found))
    rows = count_ngrams(analyse([""] * len(texts), texts, ENGLISH), MAX_WORDS).to_pylist()
    assert {row["ngram"]: (row["df"], row["tf"]) for row in rows} == {key: (df[key], tf[key]) for key in tf}
