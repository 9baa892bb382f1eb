"""`kpe export --opensearch` keeps an OpenSearch index equal to ours.

How far it has got is stored in its own mapping, so an index that is deleted or restored there gets what it lacks.
"""

import hashlib
import json
import os
import uuid
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from opensearchpy import OpenSearch, helpers
from opensearchpy import exceptions as faults

from kpe_spark.collection.index.rows import current_rows, deleted_ids
from kpe_spark.errors import KpeError, OutputError, SettingsError
from kpe_spark.progress import counting
from kpe_spark.store.index import Snapshot, run_number

USERNAME, PASSWORD, CA_FILE = "OPENSEARCH_USERNAME", "OPENSEARCH_PASSWORD", "OPENSEARCH_CA_FILE"
FORMAT_VERSION = 1
RETRIES, FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 8, 1, 60

_LONGEST_ID = 512  # bytes; OpenSearch refuses a whole request for one that is longer
_LEAST_WEIGHT = 1e-6  # rank_features refuses zero
_KEYWORD = {"type": "keyword"}
_FIELDS = {
    "id": _KEYWORD | {"ignore_above": 8191},
    "title": {"type": "text", "analyzer": "english"},
    "text": {"type": "text", "analyzer": "english"},
    "keyphrases": _KEYWORD | {"normalizer": "lowercase", "fields": {"text": {"type": "text", "analyzer": "english"}}},
    "keys": _KEYWORD,
    "term_ids": _KEYWORD,
    "weights": {"type": "rank_features"},
    "columns": {"type": "object"},
    "run": {"type": "long"},
    **dict.fromkeys(("warnings", "model", "statistics", "export"), _KEYWORD),
}

Action = dict[str, Any]


@dataclass(frozen=True)
class Target:
    url: str
    name: str
    keep_text: bool = False
    full: bool = False


@dataclass(frozen=True)
class Exported:
    full: bool
    sent: int
    deleted: int
    failed: int


def export(snapshot: Snapshot, target: Target, report: Callable[[str, str], None]) -> Exported:
    """Sends what has changed.

    `report` gets the id and reason of each item that fails, and the next export then sends all these changes again.
    """
    with connect(target.url) as client:
        try:
            return _export(client, snapshot, target, report)
        except (faults.OpenSearchException, helpers.ScanError) as error:
            raise KpeError(f"The export to {target.url} stopped: {_explained(error)}") from None


def connect(url: str) -> OpenSearch:
    if "@" in url:  # the URL is not repeated here
        raise SettingsError(f"Keep credentials out of --opensearch, where others see them. Set {USERNAME}, {PASSWORD}.")
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        port = None
    if not port or parts.scheme not in ("http", "https") or not parts.hostname:
        raise SettingsError("--opensearch takes a URL such as https://localhost:9200.")
    username, password, ca_file = (os.environ.get(name) or None for name in (USERNAME, PASSWORD, CA_FILE))
    if bool(username) != bool(password):
        raise SettingsError(f"Set both {USERNAME} and {PASSWORD}, or neither.")
    if ca_file and not os.path.isfile(ca_file):
        raise SettingsError(f"{CA_FILE} names {ca_file}, which is no file.")
    if password and parts.scheme == "http":
        warnings.warn("The password is sent unencrypted. Use an https URL.", stacklevel=2)
    host = {"host": parts.hostname, "port": port, "url_prefix": parts.path.rstrip("/")}
    tls: dict[str, Any] = (
        {"use_ssl": True, "verify_certs": True, "ca_certs": ca_file} if parts.scheme == "https" else {}
    )
    # urllib3 sends each character as one byte, and OpenSearch reads the bytes as UTF-8.
    credentials = os.fsencode(f"{username}:{password}").decode("latin-1") if username else None
    return OpenSearch([host], http_auth=credentials, timeout=120, retry_on_timeout=True, **tls)


def _export(client: OpenSearch, snapshot: Snapshot, target: Target, report: Callable[[str, str], None]) -> Exported:
    state = {"format_version": FORMAT_VERSION, "keep_text": target.keep_text}
    since = _prepare(client, target, state, snapshot.manifest["history"])
    stamp = uuid.uuid4().hex
    counts: Counter[str] = Counter()

    def send(actions: Iterable[Action]) -> None:
        waits: dict[str, Any] = {
            "initial_backoff": FIRST_WAIT_SECONDS,
            "max_backoff": LONGEST_WAIT_SECONDS,
            "max_retries": RETRIES,
        }
        for done, item in helpers.streaming_bulk(
            client,
            counting(actions, "sending changes"),
            max_chunk_bytes=8 << 20,
            raise_on_error=False,
            index=target.name,
            **waits,
        ):
            [(operation, outcome)] = item.items()
            if done or outcome.get("result") == "not_found":
                counts[operation] += done
            else:
                counts["failed"] += 1
                report(outcome["_id"], f"{operation} failed with {outcome['status']}: {_reason(outcome.get('error'))}")

    changed = _documents(snapshot, since, target.keep_text, stamp)
    send(chain(changed, _deletions(map(stable_id, deleted_ids(snapshot, since)))))
    client.indices.refresh(index=target.name)
    if not since and not counts["failed"]:  # all was sent, so what lacks this stamp is left from before
        others = {"query": {"bool": {"must_not": {"term": {"export": stamp}}}}, "_source": False}
        send(_deletions(hit["_id"] for hit in helpers.scan(client, others, index=target.name)))
        client.indices.refresh(index=target.name)
    if not counts["failed"] and since != snapshot.number:
        client.indices.put_mapping(index=target.name, body={"_meta": {"kpe": state | {"run": snapshot.layers[-1]}}})
    return Exported(not since, counts["index"], counts["delete"], counts["failed"])


def _prepare(client: OpenSearch, target: Target, state: dict[str, Any], history: list[str]) -> int:
    """Makes sure that the target exists and is ours. Gives the last run that it has whole, or 0."""
    name = target.name
    # A column whose first value looked like a date would refuse all that do not.
    mapping = {"_meta": {"kpe": state | {"run": None}}, "date_detection": False, "properties": _FIELDS}
    if not client.indices.exists(index=name):
        client.indices.create(index=name, body={"mappings": mapping})
        return 0
    found = list(client.indices.get_mapping(index=name).values())
    if len(found) != 1 or set(name) & set("*,"):
        raise SettingsError(f"--opensearch-index must name one index, not the pattern or list {name!r}.")
    earlier = found[0]["mappings"].get("_meta", {}).get("kpe")
    if not earlier:
        client.indices.refresh(index=name)
        if client.count(index=name)["count"]:
            raise OutputError(f"'{name}' has documents that kpe did not put there. Choose another --opensearch-index.")
    elif earlier["format_version"] > FORMAT_VERSION:
        raise OutputError(f"'{name}' was written by a newer release. Upgrade kpe-spark.")
    elif earlier["run"] and not target.full:
        if earlier["run"] not in history:
            raise OutputError(
                f"'{name}' was filled from another index, or from a run that this one does not know. "
                "Pass --full to replace its documents."
            )
        if earlier["keep_text"] != target.keep_text:
            was = "with" if earlier["keep_text"] else "without"
            raise SettingsError(f"'{name}' was filled {was} --keep-text. Do the same, or pass --full.")
        return run_number(earlier["run"])
    client.indices.put_mapping(index=name, body=mapping)
    return 0


def stable_id(id: str) -> str:
    return id if len(id.encode()) <= _LONGEST_ID else f"sha256:{hashlib.sha256(id.encode()).hexdigest()}"


def _documents(snapshot: Snapshot, since: int, keep_text: bool, stamp: str) -> Iterator[Action]:
    phrases = [f"keyphrases.list.element.{name}" for name in ("phrase", "key", "score", "term_id")]
    plain = ["id", "title", "warnings", "columns", "run", "model", "statistics", *(["text"] if keep_text else [])]
    for rows in current_rows(snapshot, [*plain, *phrases], since, batch_size=256):
        for row in rows.to_pylist():
            found = row["keyphrases"]
            fields = {
                "keyphrases": [keyphrase["phrase"] for keyphrase in found],
                "keys": [keyphrase["key"] for keyphrase in found],
                "term_ids": [keyphrase["term_id"] for keyphrase in found if keyphrase.get("term_id")],
                # A rank_feature query takes a dot for the end of the field's name.
                "weights": {item["key"].replace(".", "_"): max(item["score"], _LEAST_WEIGHT) for item in found[::-1]},
                "columns": json.loads(row["columns"], parse_constant=lambda _: None),  # NaN is no JSON
                "export": stamp,
            }
            yield {"_id": stable_id(row["id"]), "_source": row | fields}


def _deletions(ids: Iterable[str]) -> Iterator[Action]:
    return ({"_op_type": "delete", "_id": id} for id in ids)


def _reason(error: Any) -> str:
    if not isinstance(error, dict):
        return str(error)
    return f"{error.get('reason')}" + (f" ({_reason(error['caused_by'])})" if "caused_by" in error else "")


def _explained(error: Exception) -> str:
    """Describes a fault. It never quotes the body of a refusal, in which a proxy may repeat the credentials."""
    if isinstance(error, faults.SSLError):
        return f"TLS failed ({error.error}). For a private authority, name its certificate in {CA_FILE}."
    if isinstance(error, faults.ConnectionError):
        return f"it cannot be reached ({error.error})."
    if isinstance(error, faults.AuthenticationException):
        return f"the credentials were refused (401). Check {USERNAME} and {PASSWORD}."
    if isinstance(error, faults.AuthorizationException):
        return "this user may not do that (403)."
    if isinstance(error, faults.TransportError):
        if error.status_code == 429:
            return "it stayed too busy (429). Run the export again later."
        cause = error.info.get("error") if isinstance(error.info, dict) else None
        return f"it answered {error.status_code}" + (f": {_reason(cause)}" if isinstance(cause, dict) else ".")
    if isinstance(error, faults.SerializationError):
        return "its answer is not JSON. Is that the address of OpenSearch?"
    return str(error)[:300]
