"""Backups of the whole installation, which any supported database can take in."""
