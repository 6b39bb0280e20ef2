"""What any claim takes. Pages read these too, so no numeric library is loaded here."""

LEVEL = 0.05
# Five documents that all point one way do so by chance once in 16 times, which is above the level.
FEWEST_DOCUMENTS = 6
