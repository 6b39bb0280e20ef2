"""Checks a report's sentence on who leads against its table of pairs, with none of the code that made it."""

import re

OPPOSITE = {"better": "worse", "worse": "better"}


class Pairs:
    def __init__(self, rows):
        """Each row has first, second, verdict, p, low and high."""
        self.rows = {}
        self.set_aside = []
        for row in rows:
            self.rows[row["first"], row["second"]] = row
            self.rows[row["second"], row["first"]] = row | {
                "verdict": OPPOSITE.get(row["verdict"], row["verdict"])
            }
        self.names = sorted({first for first, _ in self.rows}, key=len, reverse=True)

    def named_in(self, words):
        return re.findall("|".join(map(re.escape, self.names)), words)

    def between(self, subject, others):
        [first] = self.named_in(subject)
        return [self.rows[first, other] for other in self.named_in(others)]

    def linked_with(self, subject):
        [name] = self.named_in(subject)
        return [
            row
            for (first, second), row in self.rows.items()
            if first == name and second not in self.set_aside and row["verdict"] != "unlinked"
        ]


def _check_sentence(sentence, pairs, raters):
    sentence = sentence.replace(
        "no difference shows in these documents", "a difference of up to 0 is still possible"
    )
    if found := re.fullmatch(r"(.+) is better than each of the others", sentence):
        assert {row["verdict"] for row in pairs.linked_with(found[1])} == {"better"}
    elif found := re.fullmatch(r"(.+) is (better|worse) than (.+)", sentence):
        assert {row["verdict"] for row in pairs.between(found[1], found[3])} == {found[2]}
    elif found := re.fullmatch(
        r"(.+) cannot be told apart from (.+): a difference of up to (\S+) is still possible", sentence
    ):
        assert {row["verdict"] for row in pairs.between(found[1], found[2])} == {"undecided"}
        open_pairs = [
            row
            for row in pairs.linked_with(found[1])
            if row["verdict"] == "undecided" and row["p"] is not None
        ]
        largest = max(max(abs(row["low"]), abs(row["high"])) for row in open_pairs)
        assert f"{largest:,.{len(found[3].partition('.')[2])}f}" == found[3]
    elif found := re.fullmatch(r"There are too few documents to compare (.+) with (.+)", sentence):
        assert {row["p"] for row in pairs.between(found[1], found[2])} == {None}
    elif found := re.fullmatch(r"There are too few documents to compare (.+)", sentence):
        first, *others = pairs.named_in(found[1])
        assert {pairs.rows[first, other]["p"] for other in others} == {None}
    elif found := re.fullmatch(r"The design does not link these groups with each other: (.+)", sentence):
        first, *others = (group for group in map(pairs.named_in, found[1].split(";")) if group)
        assert {pairs.rows[name, group[0]]["verdict"] for name in first for group in others} == {"unlinked"}
    elif found := re.fullmatch(r"This is the finding of one rater, (.+)", sentence):
        assert raters == [found[1]]
    else:
        assert re.fullmatch(r"It takes 6(, and a link .+)?|The next is .+", sentence), (
            f"No check knows: {sentence}"
        )


def check_who_leads(words, pair_rows, figures, raters=()):
    """`figures` has, by name, what the table under the words shows."""
    pairs = Pairs(pair_rows)
    for name, figure in re.findall(rf"({'|'.join(map(re.escape, pairs.names))}) \(([^)]+)\)", words):
        assert figures[name] == figure
    for sentence in re.split(r"\.(?: |$)", words)[:-1]:
        claim = re.sub(r"^Among [^:]+: ", "", sentence)
        if found := re.fullmatch(r"Leaving ([^:]+) aside: (.+)", claim):
            pairs.set_aside += pairs.named_in(found[1])
            claim = found[2]
        _check_sentence(claim, pairs, list(raters))


def as_better_or_worse(words, better, worse):
    """For a report that has its own words for the two verdicts."""
    return words.replace(f"is {better} than", "is better than").replace(f"is {worse} than", "is worse than")
