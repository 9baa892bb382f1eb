import json

import pytest

from kpe_spark import OutputError
from kpe_spark.store.output import Output


def publish(folder, name, overwrite=False, fail=False):
    with Output.checked(folder, overwrite, []).staging() as staging:
        staging.root.filesystem.create_dir(staging.folder.path)
        (staging.folder / name).write_bytes(b"")
        if fail:
            raise KeyboardInterrupt
        staging.publish({"made": name})


def tree(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_an_output_is_replaced_only_with_overwrite_and_only_on_success(tmp_path):
    out = tmp_path / "out"
    publish(out, "first")
    with pytest.raises(OutputError, match="--overwrite"):
        publish(out, "second")
    with pytest.raises(KeyboardInterrupt):
        publish(out, "second", overwrite=True, fail=True)
    assert tree(tmp_path) == ["out", "out/_manifest.json", "out/first"]

    publish(out, "second", overwrite=True)
    assert tree(tmp_path) == ["out", "out/_manifest.json", "out/second"]
    assert json.loads((out / "_manifest.json").read_text()) == {"made": "second"}


def test_an_empty_folder_is_used(tmp_path):
    (tmp_path / "out").mkdir()
    publish(tmp_path / "out", "first")
    assert tree(tmp_path) == ["out", "out/_manifest.json", "out/first"]


@pytest.mark.parametrize("target", ["", "thesis.txt"])
def test_what_kpe_did_not_write_is_never_replaced(tmp_path, target):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(OutputError, match="not an output of kpe"):
        Output.checked(tmp_path / target, True, [])


def test_an_input_is_never_replaced_even_through_a_link(tmp_path):
    publish(tmp_path / "out", "documents.jsonl")
    (tmp_path / "link").symlink_to(tmp_path / "out")
    with pytest.raises(OutputError, match="would replace the input"):
        Output.checked(tmp_path / "out", True, [tmp_path / "link" / "documents.jsonl"])


def test_an_output_that_appears_meanwhile_is_kept(tmp_path):
    with Output.checked(tmp_path / "out", False, []).staging() as staging:
        publish(tmp_path / "out", "other")
        with pytest.raises(OutputError, match="exists"):
            staging.publish({})
    assert tree(tmp_path) == ["out", "out/_manifest.json", "out/other"]
