"""What kind of text a candidate stands in. News is full of names and verbs, and abstracts of nouns."""

import numpy as np

from kpe_spark.arrays import group_sums
from kpe_spark.features.context import Columns, Context
from kpe_spark.text.sections import Section
from kpe_spark.text.tagger import CD, JJ, NN, NNP, NNS, PRP, PUNCT, TAG_COUNT, VB
from kpe_spark.text.words import CONTENT

_TAGS = {"name": NNP, "noun": NN, "plural": NNS, "adjective": JJ, "verb": VB, "pronoun": PRP, "number": CD}
_TAGS |= {"punctuation": PUNCT}


def genre(context: Context) -> Columns:
    batch, document = context.batch, context.candidates.document
    tokens = np.maximum(np.diff(batch.token_offsets), 1)
    tags = np.bincount(batch.document * TAG_COUNT + batch.tag, minlength=batch.document_count * TAG_COUNT)
    counts = {name: tags[tag::TAG_COUNT] for name, tag in _TAGS.items()}
    counts["content"] = group_sums(batch.role == CONTENT, batch.token_offsets)
    counts["sentence"] = group_sums(batch.sentence_start, batch.token_offsets)
    outside = (batch.section != Section.BODY) & (batch.section != Section.TITLE)
    counts["outside_body"] = group_sums(outside, batch.token_offsets)
    for name, count in counts.items():
        yield f"text_{name}_share", np.sqrt(count / tokens).astype(np.float32)[document]
    yield "text_has_title", batch.section[batch.token_offsets[document]] == Section.TITLE
    yield "text_variety", (np.diff(context.terms.offsets) / tokens).astype(np.float32)[document]
