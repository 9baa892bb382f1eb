"""The first pass's features in plain Python, a candidate at a time, for a batch of one document."""

from collections import Counter
from math import log, log1p, sqrt
from statistics import mean

from kpe_spark.methods.ranker.features import syntax
from kpe_spark.methods.ranker.features.familiarity import ENDING, INSIDE, OPENING
from kpe_spark.tables.ngram_table import bundled_table
from kpe_spark.text import words
from kpe_spark.text.keys import hash_texts
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.sentences import ALL_CAPS, PLAIN
from kpe_spark.text.tags import JJ, PUNCT, TAGS
from scripts.shared_data import ENGLISH
from tests.support import candidate_keys


def occurrences(candidates, index):
    own = slice(*candidates.occurrence_offsets[index : index + 2])
    return list(zip(candidates.occurrence_first[own].tolist(), candidates.occurrence_length[own].tolist(), strict=True))


def first_features(context, keyphrase_counts, vectors, longest_known):
    batch, candidates = context.batch, context.candidates
    size, keys = len(batch.word), candidate_keys(context)
    shrink = min(longest_known / max(size, 1), 1)
    spans = [occurrences(candidates, index) for index in range(len(candidates))]
    count_of = {span: len(own) for own in spans for span in own}
    tokens, kinds = _measures(batch, keyphrase_counts, vectors, longest_known), _kinds(batch)
    tfidf = [len(own) * _idf(key) for key, own in zip(keys, spans, strict=True)]
    phrase_counts = [len(own) * (own[0][1] > 1) for own in spans]

    for index, (key, own) in enumerate(zip(keys, spans, strict=True)):
        count, (first, length) = len(own), own[0]
        found = _genre(batch) | {
            "document_length": log1p(size * shrink),
            "count": log1p(max(count * shrink, 1)),
            "count_of_greatest": count / max(map(len, spans)),
            "count_of_greatest_phrase": phrase_counts[index] / (max(phrase_counts) + 1),
            "tfidf_of_greatest": tfidf[index] / max(tfidf),
            "df": _log_count(bundled_table(ENGLISH.background.idf).df, key),
            "title_df": _log_count(bundled_table(ENGLISH.background.titles).df, key),
            "keyphrase_count": _log_count(keyphrase_counts, key),
            "first_token": log1p(min(first, longest_known)),
            "first_position": first / size,
            "last_position": own[-1][0] / size,
            **{f"length_{n}": length == n for n in range(1, 5)},
        }
        for section in Section:
            found[f"in_{section.name.lower()}"] = log1p(min(sum(batch.section[at] == section for at, _ in own), 50))

        left, right, head, opening = (
            max(count_of.get((at + shift, n + growth), 0) for at, n in own)
            for shift, growth in ((-1, 1), (0, 1), (1, -1), (0, -1))
        )
        found |= {"extended_left": min(left / count, 1), "extended_right": min(right / count, 1)}
        found |= {"share_of_head": count / max(head, count), "share_of_opening": count / max(opening, count)}

        matched = [_patterns(batch, kinds, at, at + n) for at, n in own]
        whole = sum(not names & {"after_modifier", "before_noun"} for names in matched)
        found |= {name: mean(name in names for names in matched) for name in syntax._PATTERNS}
        found |= {"whole_phrase": whole / count, "count_as_whole_phrase": log1p(min(whole, 200))}

        its_words = [tokens[at] for at in range(first, first + length) if batch.role[at] <= words.NUMBER]
        for name in its_words[0]:
            values = [float(word[name]) for word in its_words]
            parts = {
                "min": min(values),
                "mean": mean(values),
                "max": max(values),
                "first": values[0],
                "last": values[-1],
            }
            for part, value in parts.items():
                found[f"share_of_{name}_{part}"] = min(count / value, 1) if name == "word_count" else None
                found[f"{name}_{part}"] = log1p(max(value * shrink, 1)) if name == "word_count" else value
        yield found | {
            "first_word_opens_keyphrases": found["opens_first"],
            "last_word_ends_keyphrases": found["ends_last"],
        }


def _log_count(lookup, key):
    return log1p(lookup[hash_texts([key])][0])


def _idf(key):
    return max(
        log(bundled_table(ENGLISH.background.idf).documents + 1)
        - _log_count(bundled_table(ENGLISH.background.idf).df, key),
        0.1,
    )


def _measures(batch, keyphrase_counts, vectors, longest_known):
    keys, folded = (strings.take(batch.word).to_list() for strings in (batch.words.key, batch.words.folded))
    places = {key: [at for at, other in enumerate(keys) if other == key] for key in keys}
    tfidf = [len(places[key]) * _idf(key) * (role == words.CONTENT) for key, role in zip(keys, batch.role, strict=True)]
    return [
        {
            "word_count": len(places[key]),
            "word_first_token": log1p(min(places[key][0], longest_known)),
            "word_in_title": any(batch.section[other] == Section.TITLE for other in places[key]),
            "word_tfidf": sqrt(tfidf[at] / max(*tfidf, 0.1)),
            "word_early_weight": log(sum(1 / (other + 5) for other in places[key])),
            "word_keyphrase_count": _log_count(keyphrase_counts, INSIDE + key),
            "opens": _log_count(keyphrase_counts, OPENING + key),
            "ends": _log_count(keyphrase_counts, ENDING + key),
            "word_df": _log_count(bundled_table(ENGLISH.background.idf).df, key),
            "word_title_df": _log_count(bundled_table(ENGLISH.background.titles).df, key),
            "word_length": log1p(len(folded[at])),
            "word_has_vector": _log_count(vectors.rows, key) > 0,
            "capitalised": traits & words.CAPITALISED > 0 and batch.case[at] == PLAIN and not batch.sentence_start[at],
            "acronym": traits & words.INNER_CAPITAL > 0 and batch.case[at] != ALL_CAPS,
            "hyphenated": traits & words.HAS_HYPHEN > 0,
            "with_digit_or_symbol": traits & (words.HAS_DIGIT | words.HAS_SYMBOL) > 0,
        }
        for at, (key, traits) in enumerate(zip(keys, batch.words.traits[batch.word], strict=True))
    ]


def _kinds(batch):
    def kind(tag, role, opening):
        if role == words.GENITIVE:
            return syntax._OF
        if tag == PUNCT:
            return next((mark for mark, chars in syntax._MARKS.items() if chr(opening) in chars), tag)
        return syntax._STOP_MODIFIER if role != words.CONTENT and tag <= JJ else tag

    return list(map(kind, batch.tag, batch.role, batch.opening))


def _patterns(batch, kinds, start, end):
    before = syntax._EDGE if batch.sentence_start[start] else kinds[start - 1]
    after = syntax._EDGE if end == len(kinds) or batch.sentence_start[end] else kinds[end]
    there = [before], [kinds[start]], kinds[start:end], [kinds[end - 1]], [after]
    return {name for name, (place, wanted) in syntax._PATTERNS.items() if set(there[place]) & set(wanted)}


def _genre(batch):
    size, tags = len(batch.word), Counter(TAGS[tag] for tag in batch.tag)
    names = "name:NNP noun:NN plural:NNS adjective:JJ verb:VB pronoun:PRP number:CD punctuation:PUNCT"
    counts = {name: tags[tag] for name, tag in (pair.split(":") for pair in names.split())}
    counts |= {"content": sum(batch.role == words.CONTENT), "sentence": sum(batch.sentence_start)}
    counts["outside_body"] = sum(section not in (Section.BODY, Section.TITLE) for section in batch.section)
    return {f"text_{name}_share": sqrt(count / size) for name, count in counts.items()} | {
        "text_has_title": batch.section[0] == Section.TITLE,
        "text_variety": len(set(batch.words.key_hash[batch.word])) / size,
    }
