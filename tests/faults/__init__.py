"""Faults on real processes. They wait for real timeouts, so scripts/test-faults runs them, and CI does not."""
