"""Which judgements to buy next, when there are more translations and passages than can be paid for."""
