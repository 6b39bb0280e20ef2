"""The strategies by name. This loads nothing, so that pages and help can list them."""

RANKED_SETS = {
    "x-vs-all-but-x": "One set, judged against the others",
    "backtranslate": "One set, judged against the anchor",
    "best-on-tuning": "One set, judged by what a system tuned on it does on every set",
    "best-on-tuning-noself": "The same, on the other sets only",
}
WHOLE_SETS = {"select-first": "The first set", "concat-all": "Every set in turn", **RANKED_SETS}
BY_SEGMENT = {
    "min-b1": "The hardest of each segment: the lowest BLEU+1",
    "min-l": "The shortest of each segment",
    "b1": "The easiest of each segment: the highest BLEU+1",
    "b1-bp": "The same, with a smoothed brevity penalty",
    "b1-sg": "The same, with a symmetric length penalty",
    "dl": "The closest in length",
}
STRATEGIES = {**BY_SEGMENT, **WHOLE_SETS, "fusion": "A new text for each segment, fused from the inputs"}
DEFAULT_STRATEGY = "min-b1"
# The poster's divisor is illegible, so this is a guess.
DEFAULT_ALPHA = 5.0
