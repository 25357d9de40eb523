"""A download is used only if it has the pinned hash."""

import base64
import hashlib
import tarfile

import pytest

from tools.site import downloads


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "CACHE", tmp_path)
    return tmp_path


def test_a_package_is_unpacked_only_if_its_hash_is_right(cache):
    archive = cache / "sample-1.0.tgz"
    with tarfile.open(archive, "w:gz") as contents:
        contents.add(__file__, "package/index.js")
    content = archive.read_bytes()
    with pytest.raises(downloads.DownloadError, match="not the pinned sha512-other"):
        downloads.npm_package("sample", "1.0", "sha512-other")
    assert list(cache.iterdir()) == []

    archive.write_bytes(content)
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(content).digest()).decode()
    assert (downloads.npm_package("sample", "1.0", integrity) / "index.js").is_file()


def test_a_changed_wheel_is_refused(cache):
    (cache / "sample-1.0.whl").write_bytes(b"changed")
    with pytest.raises(downloads.DownloadError, match="not the pinned"):
        downloads.pyodide_wheel("sample==1.0", hashlib.sha256(b"original").hexdigest())


def test_a_missing_npm_is_named(cache, monkeypatch):
    monkeypatch.setenv("PATH", str(cache))
    with pytest.raises(downloads.DownloadError, match="needs npm"):
        downloads.npm_package("sample", "1.0", "")
