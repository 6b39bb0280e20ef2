"""Every URL by name, and who may use it."""

from django.urls import URLResolver, get_resolver, reverse

COORDINATOR = {"coordinator", "owner"}
ANALYST = COORDINATOR | {"researcher"}
RATER = {"rater"}
INSIDERS = ANALYST | RATER
# Who may use each URL of a project. A URL that is missing here fails test_every_url_is_listed.
ALLOWED = {
    "overview": INSIDERS,
    **dict.fromkeys(["my-work", "next-work", "grid", "values", "submit", "retract-submission"], RATER),
    **dict.fromkeys(["results", "report-status", "recompute", "downloads", "download"], ANALYST),
    **dict.fromkeys(["try-grid", "delete-project", "settings", "set-state", "record"], COORDINATOR),
    **dict.fromkeys(
        ["texts", "document", "remove-document", "translation", "remove-translation"], COORDINATOR
    ),
    **dict.fromkeys(
        ["upload", "preview", "people", "invite-many", "person", "new-link", "revoke-link"], COORDINATOR
    ),
    **dict.fromkeys(
        ["leave-out", "remove-person", "assignments", "hand-out", "remind", "raters"], COORDINATOR
    ),
    **dict.fromkeys(["member-assignments", "take-back", "reassign", "read-work", "reopen"], COORDINATOR),
    **dict.fromkeys(["new-campaign", "campaign", "campaign-design", "campaign-preview"], COORDINATOR),
    "pool": COORDINATOR,
    "draw": RATER,
    "api-pool": COORDINATOR,
    **dict.fromkeys(["study-size", "api-study-size"], ANALYST),
    **dict.fromkeys(["finish-campaign", "delete-campaign", "undo-handout"], COORDINATOR),
    "api-campaigns": ANALYST,
    "show-round-errors": COORDINATOR,
    "round-errors": INSIDERS,
    **dict.fromkeys(["delete-work", "exercises", "exercise", "delete-exercise"], COORDINATOR),
    **dict.fromkeys(["protect", "digest", "draft", "api-inbox", "api-draft", "api-desk"], RATER),
    **dict.fromkeys(["rounds", "round", "api-rounds", "api-round"], ANALYST),
    **dict.fromkeys(["round-text", "round-record", "round-plain-text"], INSIDERS),
    **dict.fromkeys(["api-round-text", "api-round-record", "api-round-plain-text"], INSIDERS),
    **dict.fromkeys(["new-round", "round-panel", "round-machine", "delete-round", "publish"], COORDINATOR),
    **dict.fromkeys(["api-round-panel", "api-round-machine", "api-publish", "api-reopen"], COORDINATOR),
    **dict.fromkeys(["round-documents", "round-advisers", "abandon-round"], COORDINATOR),
    **dict.fromkeys(["api-round-documents", "api-round-advisers", "api-abandon-round"], COORDINATOR),
    **dict.fromkeys(["api-take-draft-back", "api-undo"], RATER),
    **dict.fromkeys(["api-hand-in", "api-propose", "api-take-draft", "api-agree-identical"], RATER),
    **dict.fromkeys(["api-back", "api-object", "api-retract", "api-sign", "api-unsign"], RATER),
    **dict.fromkeys(["api-comment", "api-resolve", "api-add-term", "api-remove-term"], RATER),
    **dict.fromkeys(
        ["references", "ask", "post-edits", "report-figure", "report-latex", "report-table"], ANALYST
    ),
    **dict.fromkeys(
        ["report-html", "report-zip", "api-reports", "api-report", "api-jobs", "api-members"], ANALYST
    ),
    **dict.fromkeys(["api-documents", "api-translations", "api-segments", "api-assignments"], ANALYST),
    **dict.fromkeys(["api-segment-ratings", "api-document-ratings", "api-tables", "api-table"], ANALYST),
    **dict.fromkeys(["more-metrics", "errors", "error-words", "methods", "report-data"], ANALYST),
    **dict.fromkeys(["tuning-set", "tuning-files", "reachability", "oracle-steps"], ANALYST),
    **dict.fromkeys(["add-phrase-table", "remove-phrase-table", "api-phrase-tables"], ANALYST),
    **dict.fromkeys(["ranking", "ratings", "client-summary", "marked-errors", "marks"], ANALYST),
    **dict.fromkeys(["planner", "judge", "judge-progress", "api-judge"], ANALYST),
    **dict.fromkeys(
        ["set-up-judge", "switch-judge-on", "switch-judge-off", "api-judge-previews"], COORDINATOR
    ),
    **dict.fromkeys(["participation", "go-on"], RATER),
    **dict.fromkeys(["open-links", "open-link", "new-open-link", "change-open-link"], COORDINATOR),
    **dict.fromkeys(["renew-open-link", "revoke-open-link", "delete-open-link"], COORDINATOR),
    **dict.fromkeys(["api-open-links", "api-open-link", "api-open-link-address"], COORDINATOR),
    "excuse-participant": COORDINATOR,
    "api-project": INSIDERS,
    **dict.fromkeys(["rename-document", "retire-document", "bring-back-document"], COORDINATOR),
    **dict.fromkeys(["correct-segment", "api-corrections"], COORDINATOR),
    **dict.fromkeys(["api-document", "api-translation"], ANALYST),
    **dict.fromkeys(["anonymise", "reset-account", "api-record"], COORDINATOR),
    **dict.fromkeys(["api-imports", "api-import", "remove-scores", "state-kinds"], COORDINATOR),
    **dict.fromkeys(["export", "api-file"], ANALYST),
    **dict.fromkeys(["api-member", "api-judgement-sets", "api-judgement-set", "api-spans"], ANALYST),
    **dict.fromkeys(["api-roster", "api-member-link", "api-password-reset", "api-anonymise"], COORDINATOR),
    **dict.fromkeys(["api-take-back", "api-reassign", "api-excuse", "api-reminders"], COORDINATOR),
    **dict.fromkeys(["api-campaign", "api-assignment", "api-ranking", "api-ranking-pairs"], ANALYST),
    **dict.fromkeys(["api-hand-outs", "api-undo-handout", "api-round-errors"], COORDINATOR),
    **dict.fromkeys(["api-reopen-assignment", "api-undo-reopening"], COORDINATOR),
    **dict.fromkeys(["api-exercises", "api-exercise", "api-give-exercise"], COORDINATOR),
    **dict.fromkeys(["api-methods", "api-conllu", "api-phrase-table"], ANALYST),
    **dict.fromkeys(["api-recompute", "api-report-zip", "api-tuning-files"], ANALYST),
}
OUTSIDE_PROJECTS = {
    "api-projects",
    "tokens",
    "api-docs",
    "api-schema",
    "health",
    "home",
    "new-project",
    "setup",
    "join",
    "arrive",
    "sign-in",
    "sign-out",
    "password",
    "forgotten",
    "reset",
    "status",
}


def patterns(resolver=None):
    for pattern in (resolver or get_resolver()).url_patterns:
        yield from patterns(pattern) if isinstance(pattern, URLResolver) else [pattern]


def project_addresses(project, known):
    """By name, the address of each of the project's URLs whose arguments are all known."""
    addresses = {}
    for pattern in patterns():
        needed = pattern.pattern.converters.keys()
        if pattern.name in ALLOWED and needed <= known.keys():
            arguments = {name: known[name] for name in needed}
            addresses[pattern.name] = reverse(pattern.name, kwargs={"slug": project.slug, **arguments})
    return addresses
