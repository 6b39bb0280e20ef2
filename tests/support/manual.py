"""The manual's examples, and texts that a careless one would misread."""

import re

from tests.support.services import CHECKOUT

# pandas takes some for missing values or numbers, and CSV puts an apostrophe before others.
AWKWARD_TEXTS = ["NA", "- Yes, said he.", "null", "'Tis so.", "=1+1", "007", "-5", "Two\nlines \U0001f426"]


def python_examples(page):
    return re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs" / page).read_text(), re.DOTALL)
