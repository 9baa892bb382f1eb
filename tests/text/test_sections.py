from collections import defaultdict
from itertools import pairwise

import pytest
from hypothesis import given

from kpe_spark.text.section_kinds import Section
from kpe_spark.text.sections import find_sections
from scripts.shared_data import ENGLISH, labelled
from tests.support import PAPER, any_text, needs_corpora


def sections(text, has_title=False):
    found = defaultdict(list)
    for (start, section), (end, _) in pairwise([*find_sections(text, ENGLISH, has_title), (len(text), None)]):
        if stretch := " ".join(text[start:end].split()):
            found[section].append(stretch)
    return found


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_paper_from_pdftotext(line_end):
    found = sections(PAPER.replace("\n", line_end))
    assert found[Section.TITLE] == ["Candidate Selection for Keyphrase Extraction from Scientific Articles"]
    assert found[Section.HEADING] == [
        *("ABSTRACT", "1. INTRODUCTION", "2. RELATED WORK", "3. METHOD"),
        *("3.1 Candidate Selection", "3.2 Ranking", "4. CONCLUSION", "5. REFERENCES"),
    ]
    openings = {section: [stretch[:20] for stretch in stretches] for section, stretches in found.items()}
    assert openings[Section.ABSTRACT] == ["Keyphrase extraction"]
    assert openings[Section.INTRODUCTION] == ["Digital libraries us"]
    assert openings[Section.RELATED_WORK] == ["Part-of-speech patte"]
    assert openings[Section.BODY] == ["A part-of-speech tag", "The ranking model we"]
    assert openings[Section.CONCLUSION] == ["Keyphrase extraction"]
    assert found[Section.REFERENCE_TITLE] == [
        "Improved automatic keyword extraction given more linguistic knowledge",
        "Re-examining automatic keyphrase extraction approaches in scientific articles",
        "Clustering to find exemplar terms for keyphrase extraction",
        "An algorithm for suffix stripping",
    ]


def test_headings_with_no_numbers_and_a_run_in_abstract():
    found = sections("Tidal Power\nAbstract: We study tides.\nIntroduction\nTides turn.\nConclusions\nThey do.\n")
    assert found[Section.ABSTRACT] == ["We study tides."]
    assert found[Section.INTRODUCTION] == ["Tides turn."]
    assert found[Section.CONCLUSION] == ["They do."]


def test_numbered_steps_and_table_rows_are_not_headings():
    text = "Tides\n1. INTRODUCTION\nDo this:\n2. We open the gate and wait for the water to\nrise.\n2 Depth 10 20 30\n"
    assert sections(text)[Section.HEADING] == ["1. INTRODUCTION"]


def test_plain_prose_is_all_body():
    assert set(sections("The tide turned and\nthe gate was shut.\nNobody crossed.")) == {Section.BODY}


def test_a_given_title_leaves_the_first_line_alone():
    assert Section.TITLE not in sections(PAPER, has_title=True)


@given(any_text)
def test_stretches_start_at_zero_and_are_in_order(text):
    starts = [start for start, _ in find_sections(text, ENGLISH)]
    assert starts[0] == 0 and starts == sorted(set(starts)) and starts[-1] <= len(text)


@needs_corpora
def test_the_semeval_papers_have_their_sections():
    papers = [sections(row["text"]) for row in labelled("semeval2010.train")]

    def share(section):
        return sum(section in paper for paper in papers) / len(papers)

    for section in (Section.TITLE, Section.ABSTRACT, Section.INTRODUCTION, Section.REFERENCE_TITLE):
        assert share(section) > 0.97, section
    assert share(Section.CONCLUSION) > 0.88 and share(Section.RELATED_WORK) > 0.6
