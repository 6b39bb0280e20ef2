import io
import tarfile

import pytest

from annotation.common import limits
from annotation.common.errors import Refused
from tests.support.files import read_all, zipped


def test_an_archive_that_unpacks_to_too_much_is_refused_unread(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        (entry := tarfile.TarInfo("source.txt")).size = 1001
        archive.addfile(entry, io.BytesIO(b"a" * 1001))
    for content in (buffer.getvalue(), zipped({"source.txt": "a" * 1001})):
        with pytest.raises(Refused, match="unpacks to more"):
            read_all({"packed": content})
