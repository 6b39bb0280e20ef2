"""Campaigns whose raters draw their next passage when they are ready."""
