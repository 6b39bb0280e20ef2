"""The report on the errors that raters marked."""
