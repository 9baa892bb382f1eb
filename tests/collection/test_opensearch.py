"""These tests need a real OpenSearch, which scripts/check/with_opensearch starts.

A proxy before it adds TLS, a password and 429s.
"""

import base64
import json
import logging
import os
import shutil
import socket
import ssl
import threading
import uuid
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from kpe_spark import phrase_key
from kpe_spark.cli import main
from kpe_spark.collection import opensearch
from tests.collection.indexes import publish
from tests.released.samples import RELEASED
from tests.support import STORED

URL = os.environ.get("KPE_TEST_OPENSEARCH", "")
needs_server = pytest.mark.skipif(not URL, reason="no OpenSearch is running; use scripts/check/with_opensearch")
PASSWORD = "pass:wörd-of-the-test"


class Target:
    def __init__(self, capsys):
        self.name, self.capsys = f"test-{uuid.uuid4().hex}", capsys

    def export(self, folder, *flags, url=URL, code=0):
        with pytest.raises(SystemExit) as stopped:
            main(["export", "--index", str(folder), "--opensearch", url, "--opensearch-index", self.name, *flags])
        printed = "".join(self.capsys.readouterr())
        assert stopped.value.code == code, printed
        return printed

    def search(self, **body):
        return opensearch.connect(URL).search(index=self.name, body={"size": 100, "version": True} | body)

    def hits(self, **body):
        return {hit["_source"]["id"]: hit for hit in self.search(**body)["hits"]["hits"]}


@pytest.fixture
def target(capsys, monkeypatch):
    for name in (opensearch.USERNAME, opensearch.PASSWORD, opensearch.CA_FILE):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(opensearch, "FIRST_WAIT_SECONDS", 0.001)
    return Target(capsys)


class Proxy(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self.path)
        fault = self.server.faults.pop(0) if self.path.endswith("/_bulk") and self.server.faults else None
        if self.headers["Authorization"] != f"Basic {base64.b64encode(f'indexer:{PASSWORD}'.encode()).decode()}":
            status, content = 401, json.dumps({"error": f"refused {self.headers['Authorization']}"}).encode()
        elif fault == "request":
            status, content = 429, b"{}"
        else:
            refused = []
            if fault == "item":
                action, _, body = body.split(b"\n", 2)
                refused = [{"index": json.loads(action)["index"] | {"status": 429, "error": {"reason": "queue full"}}}]
            status, content = self.forwarded(body) if body or not refused else (200, b'{"items": []}')
            content = json.dumps({"items": refused + json.loads(content)["items"]}).encode() if refused else content
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def forwarded(self, body):
        server = HTTPConnection(URL.removeprefix("http://"))
        server.request(self.command, self.path, body, {"Content-Type": "application/json"})
        response = server.getresponse()
        return response.status, response.read()

    def log_message(self, *_):
        pass

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer


@pytest.fixture
def proxy(target, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    for name, value in {"CA_FILE": tmp_path / "ca.pem", "USERNAME": "indexer", "PASSWORD": PASSWORD}.items():
        monkeypatch.setenv(f"OPENSEARCH_{name}", str(value))
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url, server.requests, server.faults = f"https://127.0.0.1:{server.server_port}", [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@needs_server
def test_facets_and_ranking(target, tmp_path):
    documents = {
        "weak": {"Heat pumps": 0.1, "Node.js": 0.9},
        "strong": {"heat pumps": 0.8, "C++": 0.0},
        'a/b c?é"\n': {"heat-pump": 0.4},
        "long" * 200: {},
    }
    publish(tmp_path, documents, columns={"weak": {"year": 2020, "size": float("nan")}})
    assert "4 documents sent, 0 deleted, 0 failed" in target.export(tmp_path)
    assert target.hits().keys() == documents.keys()
    facets = target.search(aggs={field: {"terms": {"field": field, "size": 1}} for field in ("keyphrases", "keys")})
    assert facets["aggregations"]["keyphrases"]["buckets"] == [{"key": "heat pumps", "doc_count": 2}]
    assert facets["aggregations"]["keys"]["buckets"] == [{"key": "heat pump", "doc_count": 3}]
    for phrase, ranked in {
        "Heat Pump": ["strong", 'a/b c?é"\n', "weak"],
        "node.js": ["weak"],
        "C++": ["strong"],
    }.items():
        field = f"weights.{phrase_key(phrase).replace('.', '_')}"
        assert list(target.hits(query={"rank_feature": {"field": field}})) == ranked
    assert list(target.hits(query={"term": {"columns.year": 2020}})) == ["weak"]


@needs_server
def test_only_changes_are_sent(target, tmp_path):
    publish(tmp_path, {id: {"heat pump": 0.5} for id in ("same", "changed", "gone", "back", "long" * 200)})
    target.export(tmp_path)
    publish(tmp_path, {"changed": {"peat bog": 0.5}, "fleeting": {}}, removed=["gone", "back", "long" * 200])
    publish(tmp_path, {"back": {}, "new": {}}, removed=["fleeting"])
    assert "3 documents sent, 2 deleted, 0 failed" in target.export(tmp_path)
    hits = target.hits()
    assert {id: hit["_version"] for id, hit in hits.items()} == {"same": 1, "changed": 2, "back": 2, "new": 1}
    assert hits["changed"]["_source"]["weights"] == {"peat bog": 0.5}
    assert "0 documents sent, 0 deleted" in target.export(tmp_path)

    opensearch.connect(URL).indices.delete(index=target.name)
    assert "4 documents sent" in target.export(tmp_path)


@needs_server
def test_every_failed_item_is_reported_and_sent_again(target, tmp_path):
    publish(tmp_path, {"good": {}}, columns={"good": {"year": 2020}})
    target.export(tmp_path)
    bad = {f"bad-{number}": {"year": "unknown"} for number in range(600)}
    publish(tmp_path, {id: {} for id in [*bad, "other"]}, columns=bad)
    for _ in range(2):
        printed = target.export(tmp_path, code=1)
        assert all(f"failed {id}: index failed with 400: failed to parse field [columns.year]" in printed for id in bad)
    publish(tmp_path, {}, removed=bad)
    target.export(tmp_path)
    assert target.hits().keys() == {"good", "other"}


@needs_server
def test_an_item_that_always_fails_holds_up_no_deletion(target, tmp_path):
    publish(tmp_path, {"good": {}, "gone": {}, "bad": {}}, columns={"good": {"year": 1}, "bad": {"year": "unknown"}})
    target.export(tmp_path, code=1)
    publish(tmp_path, {}, removed=["gone"])
    assert "1 deleted, 1 failed" in target.export(tmp_path, code=1) and target.hits().keys() == {"good"}


@needs_server
def test_a_run_that_was_undone_is_noticed(target, tmp_path):
    publish(tmp_path, {"first": {}})
    undone = publish(tmp_path, {"undone": {}})
    target.export(tmp_path)
    (tmp_path / "manifests" / f"{undone.layers[-1]}.json").unlink()
    publish(tmp_path, {"instead": {}})
    assert "Pass --full" in target.export(tmp_path, code=1)


@needs_server
def test_documents_from_elsewhere_are_never_replaced_unasked(target, tmp_path):
    client, real = opensearch.connect(URL), STORED / "v1" / "index"
    client.index(index=target.name, id="theirs", body={"owner": "them"})
    assert "that kpe did not put there" in target.export(real, "--full", code=1)
    client.delete(index=target.name, id="theirs")
    assert "9 documents sent" in target.export(real, "--keep-text")
    assert list(target.hits(query={"match": {"text": "sepsis"}})) == ["sepsis"]
    assert "was filled with --keep-text" in target.export(real, code=2)

    publish(tmp_path, {"sepsis": {}, "new": {}})
    assert "filled from another index" in target.export(tmp_path, code=1)
    assert "2 documents sent, 8 deleted" in target.export(tmp_path, "--full")
    assert target.hits().keys() == {"sepsis", "new"}


@needs_server
def test_429_is_retried_through_tls_with_a_password(target, proxy, tmp_path):
    publish(tmp_path / "index", {id: {"café": 0.5} for id in "abc"})
    proxy.faults = ["request"] * 20
    assert "stayed too busy" in target.export(tmp_path / "index", url=proxy.url, code=1)
    proxy.faults = ["item"] * 20
    assert "failed a: index failed with 429: queue full" in target.export(tmp_path / "index", url=proxy.url, code=1)
    proxy.faults = ["request", "item", "request", "item"]
    assert "3 documents sent" in target.export(tmp_path / "index", url=proxy.url)
    assert not proxy.faults and target.hits().keys() == set("abc")


def test_tls_is_verified(target, proxy, monkeypatch):
    assert "TLS failed" in target.export(
        STORED / "v1" / "index", url=proxy.url.replace("127.0.0.1", "localhost"), code=1
    )
    monkeypatch.delenv(opensearch.CA_FILE)
    assert "TLS failed" in target.export(STORED / "v1" / "index", url=proxy.url, code=1)
    assert not proxy.requests


def test_credentials_are_never_shown(target, proxy, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(opensearch.PASSWORD, "wrong-secret")
    printed = target.export(STORED / "v1" / "index", url=proxy.url, code=1)
    assert "credentials were refused" in printed
    printed += target.export(STORED / "v1" / "index", url=proxy.url.replace("//", "//indexer:wrong-secret@"), code=2)
    assert "Keep credentials out" in printed
    for secret in ("wrong-secret", base64.b64encode(b"indexer:wrong-secret").decode()):
        assert secret not in printed + caplog.text


@needs_server
def test_a_mapping_that_commit_bf0a87b_made_takes_the_next_run(target, tmp_path):
    mapping = json.loads((RELEASED / "opensearch-mapping.json").read_text())
    opensearch.connect(URL).indices.create(index=target.name, body=mapping)
    index = shutil.copytree(RELEASED / "index", tmp_path / "index")
    publish(index, {"new": {"peat bogs": 0.5}})
    assert "1 documents sent, 0 deleted, 0 failed: the changes" in target.export(index)
    assert list(target.hits(query={"term": {"keys": "peat bog"}})) == ["new"]


def test_a_server_that_is_down(target):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        printed = target.export(STORED / "v1" / "index", url=f"http://127.0.0.1:{unused.getsockname()[1]}", code=1)
    assert "cannot be reached" in printed and len(printed.splitlines()) == 1
