"""Greedy oracle improvement (Marie and Max, 2013). See docs/oracle.md.

The search reads the reference, so its scores are upper bounds and never a system's own.
"""

UPPER_BOUND = "Oracle scores are upper bounds: the search has seen the reference."
OPERATIONS = ("replace", "split", "merge", "move", "remove", "rewrite")
MOST_TRANSLATIONS = 50
MOST_PARAPHRASES = 20
# Two phrases are paraphrases if the table translates them alike at least as often as not.
# One shared translation is not enough: noisy alignments give one to nearly any two phrases.
LEAST_OVERLAP = 0.5
# Moves alone grow with the cube of a sentence's length.
MOST_WORDS = 250


def limits_in_words(translations: int, paraphrases: int | None, overlap: float) -> str:
    """`paraphrases` is None for a search without rewrites."""
    words = f"Translations per phrase: {f'up to {translations}' if translations else 'all'}."
    if paraphrases is None:
        return words
    words += f" Paraphrases per phrase: {f'up to {paraphrases}' if paraphrases else 'all'},"
    if overlap:
        return f"{words} if their translations overlap with its own by at least {100 * overlap:g}%."
    return f"{words} not filtered for meaning, which inflates the bound."
