from tests.support.services import Installation

LOADED = """
import sys
from django.urls import get_resolver
get_resolver().url_patterns
print([name for name in ("numpy", "scipy", "pandas", "numba", "matplotlib") if name in sys.modules])
"""


def test_the_pages_and_the_api_load_no_numeric_library(tmp_path):
    assert Installation(tmp_path).run("shell", "-v", "0", "-c", LOADED).strip() == "[]"
