import pytest

from tests.support import pools


@pytest.fixture
def project(db):
    return pools.many_translations(count=3, lengths=(2, 1, 3, 2, 2))


@pytest.fixture
def pool(project):
    return pools.make_pool(project, raters_per_passage=100)
