import pytest

from tests.projections.club import Club


@pytest.fixture
def club(parts, monkeypatch):
    return Club(parts, monkeypatch)
