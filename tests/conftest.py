import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEMMALINT_CACHE_DIR", os.fspath(tmp_path_factory.mktemp("cache")))
        yield
