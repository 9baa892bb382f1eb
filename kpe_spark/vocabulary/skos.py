"""This module reads the concepts of a SKOS or SKOS-XL file, with their labels in one language."""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from kpe_spark.errors import InputError
from kpe_spark.formats.files import InputFile
from kpe_spark.vocabulary.term import Term, tidy

SYNTAXES = {
    **dict.fromkeys((".rdf", ".xml", ".owl", ".skos"), "RDF_XML"),
    **dict.fromkeys((".ttl", ".nt"), "TURTLE"),
    ".jsonld": "JSON_LD",
}

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_PREFERRED, _OTHER = range(2)
_LABELS = {
    namespace + name: rank
    for namespace in (_SKOS, _XL)
    for name, rank in (("prefLabel", _PREFERRED), ("altLabel", _OTHER), ("hiddenLabel", _OTHER))
}
_LITERAL_FORM = _XL + "literalForm"
_NO_TERM = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": {
        _SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")
    },
    "http://www.w3.org/2002/07/owl#deprecated": {"true", "1"},
}
_BASE = "kpe:/"  # for relative ids, which must not depend on where the file lies


def read_skos(file: InputFile, suffix: str, language_code: str) -> Iterator[Term]:
    from pyoxigraph import Literal, NamedNode, RdfFormat, parse  # workers need not have it

    labels: dict[Any, list[tuple[int, Any]]] = defaultdict(list)
    forms, left_out = {}, set()
    with file.open() as raw:
        stream = io.TextIOWrapper(raw, "utf-8-sig" if file.encoding == "utf-8" else file.encoding)
        try:
            for subject, predicate, value, _ in parse(
                stream, getattr(RdfFormat, SYNTAXES[suffix]), base_iri=_BASE, lenient=True
            ):
                name = predicate.value
                if (
                    isinstance(value, Literal)
                    and (value.language or language_code).lower().partition("-")[0] != language_code
                ):
                    continue
                if name in _LABELS:
                    labels[subject].append((_LABELS[name], value))
                elif name == _LITERAL_FORM:
                    forms[subject] = value
                elif name in _NO_TERM and value.value in _NO_TERM[name]:
                    left_out.add(subject)
        except SyntaxError as error:
            raise InputError(f"The vocabulary {file.location} is not valid as {suffix}: {error.msg}.") from None

    for concept, own in labels.items():
        literals = ((rank, forms.get(value, value)) for rank, value in own)
        # The order of statements means nothing, so it must not decide which label is preferred.
        ranked = sorted(
            (rank, value.language != language_code, text)
            for rank, value in literals
            if isinstance(value, Literal) and (text := tidy(value.value))
        )
        if ranked and ranked[0][0] == _PREFERRED and concept not in left_out:
            label, *others = (text for *_, text in ranked)
            id = concept.value.removeprefix(_BASE) if isinstance(concept, NamedNode) else label
            yield Term(id, label, tuple(others))
