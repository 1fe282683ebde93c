import shutil
import tarfile

import pytest
from expectations import FIXTURES


@pytest.fixture
def copy_of(tmp_path):
    """Gives a function that makes a copy of `vault`, `sync`, `relay` or `backup`, and gives its path."""

    def unpack(name):
        if name == "backup":
            return shutil.copy(FIXTURES / "space.backup", tmp_path / name)
        with tarfile.open(FIXTURES / f"{name}.tar.gz") as archive:
            archive.extraction_filter = getattr(tarfile, "tar_filter", None)
            archive.extractall(tmp_path)
        return tmp_path / name

    return unpack
