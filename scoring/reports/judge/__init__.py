"""A language model as judge in a project: what it is asked, and how it compares with people."""
