"""Open links: one address by which a class or a crowd joins a campaign's pool."""
