"""What raters are told for each protocol, unless the campaign has words of its own."""

_SEVERITIES = """\
An error is major if it changes or hides the meaning, or would embarrass whoever published the text. It \
is minor if a reader would notice it and still understand rightly: a slip of grammar, spelling or \
punctuation, or a clumsy turn of phrase.

Mark the fewest words that show the error. Where something of the source is missing, mark an omission. \
Leave alone what is correct but not how you would have put it. If you find nothing, say so with “No \
errors”."""

_SCORE = """\
Meaning counts most, and language next. Give 100 to a text that you would publish as it is, about 66 if \
the meaning is there and there are a few slips, about 33 if part of the meaning is lost or wrong, and 0 \
if almost none of it comes across. Use the whole scale, and any number between these."""

_FAIRNESS = """\
Read each segment as part of its document: a word that is right alone can be wrong in its context. The \
translations are in a different order in each document, so judge each on its own merits. Do not use \
machine translation, or discuss the texts with other raters."""

DIRECT_ASSESSMENT = f"""\
Read the source, and then the translation. Score how well it does the source's job, from 0 to 100.

{_SCORE}

{_FAIRNESS}"""

ERROR_SPAN_ANNOTATION = f"""\
Read the source, and then the translation. First mark its errors, and then score it as a whole from 0 to \
100.

{_SEVERITIES}

{_SCORE} The score is your own judgement, and need not follow from the number of marks.

{_FAIRNESS}"""

MQM = f"""\
Read the source, and then the translation. Mark each error, and give it a severity and a category. There \
is no score to give: it is worked out from your marks.

{_SEVERITIES}

Choose the most specific category that fits. If two fit, choose the one that says more about the \
meaning. Mark an omission on the words of the source that are missing. Use Non-translation, once and on \
the whole text, only if it is too garbled for single errors to be told apart. A fault of the source \
itself is a Source issue, which costs the translation nothing.

{_FAIRNESS}"""

SPANS_BESIDE_CATEGORIES = f"""\
Also mark the errors of each translation.

{_SEVERITIES}"""
