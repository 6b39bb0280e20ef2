"""A language model as judge, without Django. docs/judge.md is the manual."""
