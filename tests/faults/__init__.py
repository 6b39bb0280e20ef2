"""Faults on real processes. They wait for real timeouts, so they have scripts/test-faults."""
