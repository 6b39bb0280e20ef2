"""The hash that is stored in place of the secret in a personal link or an API token."""

import hashlib


def hash_token(token: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
