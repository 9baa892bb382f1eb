"""Each feature on one tiny paper, with values worked out from the text."""

from math import log, log10, sqrt

import numpy as np
import pytest
from hypothesis import given

from kpe_spark.methods.kim_kan.features import FEATURES, column_names, feature_matrix
from kpe_spark.methods.kim_kan.features.evidence import Evidence
from kpe_spark.methods.kim_kan.rules import RULES, select_candidates
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.analysis import analyse
from scripts.shared_data import ENGLISH
from tests.support import any_text, write_table

TITLE = "Heat pumps"  # tokens 0 and 1
TEXT = """ABSTRACT
The heat pump is quiet.
1. INTRODUCTION
The heat pump has a valve. The heat pump is old.
2. RELATED WORK
The old heat pump has a valve.
3. CONCLUSION
The pump has a tank.
"""
# Candidate         exact matches                        as a substring
# heat pump         title, abstract, introduction (2)    related work
# old heat pump     related work
# valve             introduction, related work
# pump              conclusion                           in each of the five above
# tank              conclusion
TOKENS = 2 + 1 + 6 + 3 + 13 + 4 + 8 + 3 + 6
LAST_HEAT_PUMP = 2 + 1 + 6 + 3 + 13 + 4 + 2
MEAN_TF_OF_NPS, MEAN_TF_OF_WORDS = (4 + 1) / 2, (2 + 1 + 1) / 3
IDF = 1 - log(9 + 1) / log(98 + 2)
WEIGHTS = np.array([0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4])


def features_of(text, names, statistics=None, title="", rules=(5,)):
    batch = analyse([title], [text], ENGLISH)
    candidates = select_candidates(batch, rules)
    matrix = feature_matrix(Evidence(batch, candidates, statistics or Statistics(), WEIGHTS), names)
    return dict(zip(candidates.keys(batch, np.arange(len(candidates))), matrix.T.tolist(), strict=True))


@pytest.fixture(scope="module")
def statistics(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    return Statistics.load(
        [
            write_table(folder / "idf", {"heat pump": 9}, 98),
            write_table(folder / "titles", {"heat pump": 7}, 50, "titles"),
            write_table(folder / "counts", {"heat pump": 9}, 9998, "ngram-counts"),
        ],
        ENGLISH,
    )


def dice(words, tf, word_counts):
    return words * log10(1 + tf) * tf / word_counts


# Counting substrings, the NPs occur 5 times and once, and the words 6, 2 and 1 times.
HEAT_PUMP_BY_TYPE, PUMP_BY_TYPE = 5 / (6 / 2), 6 / (9 / 3)
CASES = [
    ("F1a", "heat pump", 4 / TOKENS * IDF),
    ("F1a", "valv", 2 / TOKENS),
    ("F1b", "heat pump", 5 / TOKENS * IDF),
    ("F1c", "heat pump", 1),
    ("F1c", "pump", 5),
    ("F1d", "heat pump", 4 / MEAN_TF_OF_NPS * IDF),
    ("F1e", "heat pump", 4 / MEAN_TF_OF_NPS),
    ("F1e", "valv", 2 / MEAN_TF_OF_WORDS),
    ("F1f", "heat pump", 4 / TOKENS * (1 - log(10) / log(10_000))),
    ("F2", "heat pump", 0),
    ("F2", "valv", (2 + 1 + 6 + 3 + 5) / TOKENS),
    ("F3", "heat pump", [1, 1, 1, 0, 0, 0]),
    ("F3", "tank", [0, 0, 0, 1, 0, 0]),
    ("F4a", "valv", 1),
    ("F4a", "tank", 0),
    ("F4b", "pump", [1, 1, 2, 0, 0, 0, 1]),
    ("F4c", "heat pump", 4),
    ("F4d", "heat pump", 0.1 + 0.2 + 0.4),
    ("F4d", "valv", 0.4 + 6.4),
    ("F5", "heat pump", LAST_HEAT_PUMP / TOKENS),
    ("F6", "heat pump", 1),
    ("F7a", "heat pump", 1),
    ("F7a", "valv", 0),
    ("F7b", "heat pump", 7),
    ("F9a", "heat pump", dice(2, 5, 5 + 6)),
    ("F9a", "pump", 0.9 * dice(1, 6, 6)),
    ("F9b", "heat pump", dice(2, HEAT_PUMP_BY_TYPE, 5 + 6)),
    ("F9b", "pump", 0.9 * dice(1, PUMP_BY_TYPE, 6)),
    ("F9c", "pump", 0.1 * dice(1, 6, 6)),
    ("F9d", "pump", 0.1 * dice(1, PUMP_BY_TYPE, 6)),
    ("F13", "old heat pump", 3),
]


@pytest.mark.parametrize("name, key, value", CASES)
def test_value(statistics, name, key, value):
    assert features_of(TEXT, [name], statistics, TITLE)[key] == pytest.approx(np.ravel(value))


def test_f3_sees_the_titles_of_references():
    text = TEXT + "REFERENCES\n[1] A. Author. The copper valve. Journal, 2001.\n"
    assert features_of(text, ["F3"], title=TITLE)["copper valv"] == [0, 0, 0, 0, 0, 1]


def test_f6_counts_the_sections_shared_with_one_other_candidate():
    found = features_of(TEXT.replace("is quiet", "has a valve"), ["F6"], title=TITLE)
    assert (found["heat pump"], found["valv"], found["tank"]) == ([2], [2], [1])
    assert features_of("The pump is here.", ["F6"], title="Pumps") == {"pump": [0]}


def test_f8_is_the_mean_cosine_with_the_other_top_candidates():
    # Contexts: pump {hot: 2, old: 1}, valve {hot: 1}, tank {cold: 1}.
    text = "The pump is hot. The pump is hot. The pump is old. The valve is hot. The tank is cold."
    cosine = 2 / sqrt(2**2 + 1**2)
    found = features_of(text, ["F8"])
    assert [found[key][0] for key in ("pump", "valv", "tank")] == pytest.approx([cosine / 2, cosine / 2, 0])


@pytest.mark.parametrize(
    "text, marked",
    [
        ("We use the inverse document frequency (IDF) in a table.", {"invers document frequenc", "idf"}),
        ("We use the IDF (inverse document frequency) in a table.", {"invers document frequenc", "idf"}),
        ("We train support vector machines (SVMs) on a cluster.", {"support vector machin", "svm"}),
        ("The quality of service (QoS) is low.", {"qualiti of servic", "qo"}),
        ("We use a large table (IDF) on the GPU.", set()),
    ],
)
def test_f10_marks_an_acronym_and_its_long_form(text, marked):
    assert {key for key, [value] in features_of(text, ["F10"], rules=(5, 6)).items() if value} == marked


def test_f11_is_equal_for_equal_tags():
    found = features_of("The old pump is near the large tank. The water tank has old pipes.", ["F11"])
    assert found["old pump"] == found["larg tank"]  # JJ NN
    assert len({found[key][0] for key in ("old pump", "water tank", "old pipe")}) == 3  # and NN NN, and JJ NNS


def test_f12_is_equal_for_equal_suffixes():
    text = "A formal definition is a logical operation. A local government is a big pump."
    found = features_of(text, ["F12"])
    assert found["formal definit"] == found["logic oper"]  # -al -ion
    assert len({found[key][0] for key in ("formal definit", "local govern", "big pump")}) == 3


def test_variants_share_counts_and_length():
    text = "The quality of service is low. The service quality is poor."
    assert features_of(text, ["F1e", "F9a", "F13"], rules=RULES)["servic qualiti"] == pytest.approx(
        [1, dice(2, 2, 2 + 2), 2]
    )


def test_every_feature_has_a_case():
    assert {name for name, _, _ in CASES} | {"F8", "F10", "F11", "F12"} == set(FEATURES)


@given(any_text, any_text)
def test_values_are_finite_and_blind_to_other_documents(text, other):
    def matrix(*texts):
        batch = analyse([""] * len(texts), texts, ENGLISH)
        candidates = select_candidates(batch, RULES[1:])
        found = feature_matrix(Evidence(batch, candidates, Statistics(), WEIGHTS), list(FEATURES))
        return found[:, candidates.document == len(texts) - 1]

    alone = matrix(text)
    assert len(alone) == len(column_names(list(FEATURES))) and np.isfinite(alone).all()
    assert np.array_equal(alone, matrix(other, text))


def test_a_phrase_of_a_heading():
    assert features_of(TEXT.replace("3. CONCLUSION", "3. BOILERS"), ["F3"], title=TITLE)["boiler"] == [0, 0, 0, 0, 1, 0]
