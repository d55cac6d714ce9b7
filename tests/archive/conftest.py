import pytest

from tests.support.inside import Inside


@pytest.fixture
def folder(parts, tmp_path):
    """The store's archive."""
    parts.store.archive.place.use(str(path := tmp_path / "archive"), has_data_folder=False)
    return path


@pytest.fixture
def site(parts, folder):
    return Inside(parts)
