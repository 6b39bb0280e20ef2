"""Tests that need large packages and download models. Only scripts/test-models runs them."""
