"""What a budget is spent for."""

AIMS = {
    "even": "every translation is judged on the same passages",
    "ranking": "a translation whose place in the order is certain is judged less often",
    "best": "the budget moves to the translations that might still win",
}
