"""What a budget is spent for."""

AIMS = {
    "even": "every translation on the same passages",
    "ranking": "the same, but a translation whose place in the order is certain can wait",
    "best": "the translations that might still win",
}
