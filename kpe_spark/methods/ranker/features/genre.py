"""This module measures what kind of text a candidate is in. News is full of names and verbs, and abstracts of nouns."""

from functools import partial

import numpy as np

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel
from kpe_spark.kernels.lanes import LANES, load, store
from kpe_spark.methods.ranker.features.groups import LONGEST_KNOWN, Fill, in_lanes, log1p
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.tags import CD, JJ, NN, NNP, NNS, PRP, PUNCT, TAG_COUNT, VB
from kpe_spark.text.words import CONTENT

_TAGS = {"name": NNP, "noun": NN, "plural": NNS, "adjective": JJ, "verb": VB, "pronoun": PRP, "number": CD}
_TAGS |= {"punctuation": PUNCT}
_SHARES = [f"text_{name}_share" for name in (*_TAGS, "content", "sentence", "outside_body")]
GENRE = in_lanes([*_SHARES, "text_has_title", "text_variety", "document_length"])

_TITLE, _BODY = int(Section.TITLE), int(Section.BODY)


def genre(context: Context) -> Fill:
    batch = context.batch
    counts = np.zeros((batch.document_count, TAG_COUNT + 4), np.int32)
    _count_kinds(batch.token_offsets, batch.tag, batch.role, batch.sentence_start, batch.section, counts)
    tokens = np.maximum(np.diff(batch.token_offsets), 1)
    shares = np.sqrt(counts[:, [*_TAGS.values(), *range(TAG_COUNT, TAG_COUNT + 3)]] / tokens[:, None])
    others = counts[:, -1], np.diff(batch.terms.offsets) / tokens, log1p(np.minimum(tokens, LONGEST_KNOWN))
    of_document = np.zeros((batch.document_count, LANES), np.float32)
    of_document[:, : len(_SHARES) + len(others)] = np.column_stack([shares, *others])
    return partial(_copy_rows, of_document, context.candidates.document)


@kernel
def _count_kinds(offsets: Array, tag: Array, role: Array, sentence_start: Array, section: Array, counts: Array) -> None:
    """Counts each tag, then content words, sentences and tokens outside the body, and notes whether a title comes
    first.
    """
    for document in range(len(counts)):
        start, own = offsets[document], counts[document]
        content = sentences = outside = 0
        for token in range(start, offsets[document + 1]):
            own[tag[token]] += 1
            content += role[token] == CONTENT
            sentences += sentence_start[token]
            outside += (section[token] != _BODY) & (section[token] != _TITLE)
        own[TAG_COUNT], own[TAG_COUNT + 1], own[TAG_COUNT + 2] = content, sentences, outside
        own[TAG_COUNT + 3] = sentences > 0 and section[start] == _TITLE


@kernel
def _copy_rows(of_document: Array, document: Array, chosen: Array, rows: Array, at: int) -> None:
    for place in range(len(chosen)):
        store(rows, place, at, load(of_document, document[chosen[place]], 0))
