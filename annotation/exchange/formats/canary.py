"""WMT starts its test sets with a marker by which models' training data can be searched for them."""

import re

CANARY = re.compile(r"(?i)canary guid\b")
# Systems translate the marker's words, but copy its number.
TRANSLATED_CANARY = re.compile(r"(?i)canary guid\b|.{0,30}\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\W*$")
