"""docs/performance.md says how to run these, and has the figures. `support` holds what they share."""
