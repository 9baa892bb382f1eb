"""The protocol of publishing, with a rival or a crash at each of its steps."""

import contextlib
import itertools
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from kpe_spark import InputError, OutputError, SettingsError
from kpe_spark.collection.index.rows import deleted_ids
from kpe_spark.collection.index.summary import attempt_on
from kpe_spark.store.index import Overtaken, Store
from kpe_spark.store.locations import Location
from tests.collection.indexes import ids_in, publish


def store_in(folder):
    return Store(Location.of(folder))


@contextlib.contextmanager
def at_step(number, action):
    """Runs `action` just before that use of the file system. Gives a list that is empty if there were fewer."""
    steps, happened = itertools.count(), []

    def counted(method):
        def step(*arguments):
            if next(steps) == number:
                happened.append(True)
                action()
            return method(*arguments)

        return step

    with pytest.MonkeyPatch.context() as patch:
        for name in ("names", "exists", "make_folder", "remove", "move_to", "read_bytes", "write_bytes"):
            patch.setattr(Location, name, counted(getattr(Location, name)))
        yield happened


def nightly(folder, id):
    """Whether the run says that it was published."""
    try:
        publish(folder, {id: {}})
    except Overtaken:
        return False
    store_in(folder).remove_old(keep=1)
    return True


def test_what_a_crash_at_any_step_leaves_is_whole_and_in_no_way(tmp_path):
    outcomes = set()
    for step in itertools.count():
        folder, frozen = tmp_path / f"{step}", tmp_path / f"{step}-killed"
        publish(folder, {"first": {}})
        with at_step(step, lambda: shutil.copytree(folder, frozen)) as happened:  # noqa: B023
            nightly(folder, "second")
        if not happened:
            break
        seen = ids_in(store_in(frozen).current())
        outcomes.add(tuple(seen))
        assert nightly(frozen, "third") and ids_in(store_in(frozen).current()) == [*seen, "third"]
        assert sorted(os.listdir(frozen / "runs")) == store_in(frozen).current().layers
        assert len(os.listdir(frozen / "manifests")) == 1
    assert outcomes == {("first",), ("first", "second")}


def test_with_a_rival_at_any_step_the_index_has_just_the_runs_that_succeeded(tmp_path):
    outcomes = set()
    for step in itertools.count():
        folder, succeeded = tmp_path / f"{step}", {"first": True}
        publish(folder, {"first": {}})
        with at_step(step, lambda: succeeded.update(rival=nightly(folder, "rival"))) as happened:  # noqa: B023
            succeeded["ours"] = nightly(folder, "ours")
        if not happened:
            break
        assert ids_in(store_in(folder).current()) == sorted(id for id in succeeded if succeeded[id])
        outcomes.add((succeeded["ours"], succeeded["rival"]))
    assert outcomes == {(True, True), (False, True)}


def test_many_runs_at_once(tmp_path):
    publish(tmp_path, {"first": {}})
    ids = [f"run-{number:03}" for number in range(120)]
    with ThreadPoolExecutor(6) as pool:
        succeeded = list(itertools.compress(ids, pool.map(lambda id: nightly(tmp_path, id), ids)))
    assert succeeded and ids_in(store_in(tmp_path).current()) == ["first", *succeeded]


def test_a_run_long_idle_is_removed_and_cannot_publish(tmp_path):
    store = store_in(tmp_path)
    base = publish(tmp_path, {"first": {}})
    with pytest.raises(Overtaken), store.new_run(base) as run:
        store.remove_old(keep=1)
        assert run.folder.exists()
        os.utime(Path(run.folder.path, "_started"), (time.time() - 86_400,) * 2)
        store.remove_old(keep=1)
        assert not run.folder.exists()
        run.publish(base.manifest)
    assert os.listdir(tmp_path / "manifests") == [f"{base.layers[0]}.json"]


def test_later_layers_retire_rows(tmp_path):
    publish(tmp_path, {"a": {}, "b": {}, "c": {}})
    publish(tmp_path, {"a": {}}, removed=["b", "c"])
    snapshot = publish(tmp_path, {"b": {}})
    assert (ids_in(snapshot), deleted_ids(snapshot, 1), deleted_ids(snapshot, 2)) == (["a", "b"], ["c"], [])


def test_faults_are_named(tmp_path):
    with pytest.raises(InputError, match="is not an index"):
        store_in(tmp_path).require_current()
    (tmp_path / "manifests").mkdir()
    (tmp_path / "notes.txt").write_text("Mine.")
    with pytest.raises(OutputError, match="is not an index"):
        store_in(tmp_path).create()

    snapshot = publish(tmp_path / "index", {"a": {}})
    next((tmp_path / "index").rglob("documents/*.parquet")).unlink()
    with pytest.raises(InputError, match=r"damaged: .*documents has 0 bytes"):
        ids_in(snapshot)
    [file] = (tmp_path / "index" / "manifests").iterdir()
    file.write_text(json.dumps(snapshot.manifest | {"format_version": 99}))
    with pytest.raises(InputError, match="newer release"):
        store_in(tmp_path / "index").current()


def test_the_summary_never_shows_an_earlier_success(tmp_path):
    store, copy = store_in(tmp_path / "index"), tmp_path / "new" / "summary.json"

    def summaries():
        return [json.loads(file.read_text()) for file in (copy, tmp_path / "index" / "_summary.json")]

    for _ in range(32):
        with attempt_on(store, Location.of(copy)) as attempt:
            assert [summary["status"] for summary in summaries()] == ["running"] * 2
            attempt.summary["status"] = "published"
    assert len(os.listdir(tmp_path / "index" / "logs")) == 30
    with pytest.raises(InputError), attempt_on(store, Location.of(copy)):
        raise InputError("No input.")
    assert [(summary["status"], summary["error"]) for summary in summaries()] == [("failed", "No input.")] * 2


def test_a_summary_never_replaces_a_folder(tmp_path):
    (tmp_path / "reports" / "old").mkdir(parents=True)
    with (
        pytest.raises(SettingsError, match="must name a file"),
        attempt_on(store_in(tmp_path / "index"), Location.of(tmp_path / "reports")),
    ):
        pass
    assert (tmp_path / "reports" / "old").exists()


def test_a_full_disk_frees_what_killed_runs_left(tmp_path):
    snapshot = publish(tmp_path, {"a": {}})
    (tmp_path / "runs" / "00000002-0123abcd").mkdir()
    with pytest.raises(OutputError, match="No space"), attempt_on(store_in(tmp_path)):
        raise OSError(28, "No space left on device")
    assert os.listdir(tmp_path / "runs") == snapshot.layers


def test_a_damaged_page_is_named(tmp_path):
    snapshot = publish(tmp_path, {"a": {}})
    file = next(tmp_path.rglob("documents/*.parquet"))
    file.write_bytes(b"PAR1" + bytes(60) + file.read_bytes()[64:])
    with pytest.raises(InputError, match=r"damaged.*part-0\.parquet"):
        ids_in(snapshot)
