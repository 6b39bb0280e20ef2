"""Damaging a translation so that an attentive reader must notice, as WMT does for its bad references."""

import random
from collections.abc import Sequence

FEWEST_WORDS = 4
FEWEST_CHARACTERS = 12


def damaged(text: str, elsewhere: Sequence[str], generator: random.Random) -> str:
    """Replaces a third of the text with words from another segment. Empty if the text is too short."""
    is_spaced = len(text.split()) >= FEWEST_WORDS
    if not is_spaced and (len(text) < FEWEST_CHARACTERS or text.isascii()):
        return ""
    split = str.split if is_spaced else list
    units = split(text)
    length = max(2, len(units) // 3)
    # The ends stay, so that a glance at capitals and full stops does not find it.
    start = generator.randint(1, len(units) - length - 1)
    middles = [split(other)[1:-1] for other in elsewhere]
    donors = [middle for middle in middles if len(middle) >= length]
    if donors:
        donor = generator.choice(donors)
        offset = generator.randint(0, len(donor) - length)
        filling = donor[offset : offset + length]
    else:
        filling = units[start : start + length][::-1]
    changed = [*units[:start], *filling, *units[start + length :]]
    return (" " if is_spaced else "").join(changed) if changed != units else ""
