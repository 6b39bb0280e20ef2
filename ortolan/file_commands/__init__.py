"""Commands on plain files. They do without Django, whose start would take longer than many of them do."""
