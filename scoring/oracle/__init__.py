"""Greedy oracle improvement (Marie and Max, 2013). See docs/oracle.md.

The search reads the reference, so its scores are upper bounds and never a system's own.
"""

UPPER_BOUND = "Oracle scores are upper bounds: the search has seen the reference."
OPERATIONS = ("replace", "split", "merge", "move", "remove", "rewrite")
MOST_TRANSLATIONS = 50
MOST_PARAPHRASES = 20
# Moves alone grow with the cube of a sentence's length.
MOST_WORDS = 250
