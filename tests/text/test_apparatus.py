import pytest
from hypothesis import example, given

from kpe_spark import Extractor
from kpe_spark.text.analysis import analyse
from kpe_spark.text.words import NUMBER
from scripts.shared_data import ENGLISH
from tests.support import any_text


def usable(text):
    batch = analyse([""], [text], ENGLISH)
    return " ".join(batch.tokens.take(batch.role <= NUMBER).to_list())


@pytest.mark.parametrize(
    "text, left",
    [
        (r"spin $\Delta_s \approx gap$ and $$E = mass$$ or \(x_i\), \[ y \] liquid", "spin liquid"),
        (r"\begin{equation} E_k \end{equation} \textbf{spin} \cite{smith2009} \alpha", "spin"),
        ("tea costs $5 and coffee US$ 6", "tea costs 5 coffee US 6"),
        ("loss xi > 0, f(x) and BMI > 30", "loss 0 BMI 30"),
        ("soil (Smith et al., 2009; Lee and Park 2011a) carbon [Smi09, AB12] [Ng, 2001]", "soil carbon"),
        ("as Müller et al. and Jones and Brown (2010) found", "found"),
        ("the Kyoto Protocol (1997) and (Hubble telescope)", "Kyoto Protocol 1997 Hubble telescope"),
        ("hypoxia.3,4 Tumours¹² need 5 days", "hypoxia Tumours need 5 days"),
        ("see Fig. 3a, Table 2, Eq. (4) and a hash table 2 times", "see hash table 2 times"),
        ('[guide](docs/a.md) <p class="intro"><i>p53</i>&nbsp;levels<br/>', "guide p53 levels"),
        ("Bogs. © 2019 Elsevier B.V. All rights reserved. Copyright law", "Bogs Copyright law"),
        ("Bogs. Permission to make digital or hard copies\nis granted. Peat", "Bogs Peat"),
        ("METHODS: We cut cores. Methods differ.", "cut cores Methods differ"),
        ("Abstract\nBogs.\n\n1. Related Work\nPeat.\n\n2. Drainage Methods\n", "Bogs 1 Peat 2 Drainage Methods"),
    ],
)
def test_only_the_subject_is_left(text, left):
    assert usable(text) == left


@given(any_text, any_text)
@example("See Fig.", "(3 bogs")
@example("costs $5", "or 6$ more")
def test_a_neighbour_changes_nothing(first, second):
    together = analyse(["", ""], [first, second], ENGLISH).role.tolist()
    assert together == [role for text in (first, second) for role in analyse([""], [text], ENGLISH).role.tolist()]


def phrases(text):
    return " ".join(keyphrase.phrase for keyphrase in Extractor(top_k=100).extract(text))


def test_authors_and_venues_of_a_plain_text_paper_are_no_results():
    found = phrases(
        "Peat Bogs\nAnna Virtanen, Pekka Korhonen\nUniversity of Helsinki\n\nABSTRACT\n"
        + "We study drained peat. " * 12
        + "\n\nREFERENCES\n[1] A. Smith. Carbon in old cores. Journal of Ecology, 2001."
    )
    assert "cores" in found and not any(word in found for word in ("Virtanen", "Helsinki", "Ecology", "ABSTRACT"))


def test_a_book_that_opens_with_thanks_is_still_read():
    assert "canal lock" in phrases("A Book\n\nAcknowledgements\nTo all.\n\n" + "The canal lock is old. " * 50)
