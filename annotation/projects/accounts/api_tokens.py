"""API tokens. A token acts as its account, and only its hash is kept."""

import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication, CSRFCheck
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from annotation.common.cleaning import clean_name
from annotation.common.phrasing import counted
from annotation.common.token_hashing import hash_token
from annotation.projects import revocations
from annotation.projects.audit_log import log_event
from annotation.projects.models import Revoked, Token, User

NOTE_USE_EVERY = timedelta(minutes=10)


@transaction.atomic
def issue_token(user: User, name: str) -> str:
    token = f"ortolan_{secrets.token_hex(32)}"
    user.tokens.create(name=clean_name(name), token_hash=hash_token(token))
    log_event(None, user.name, f"Made an API token for account {user.pk}.")
    return token


@transaction.atomic
def revoke_tokens(user: User, tokens: QuerySet[Token], actor: str = "") -> int:
    revocations.note_secrets(Revoked.TOKEN, tokens)
    revoked, _ = tokens.delete()
    if revoked:
        log_event(None, actor or user.name, f"Revoked {counted(revoked, 'API token')} of account {user.pk}.")
    return revoked


class TokenOrSession(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, None]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            # The stock class would skip this check for those who come by link, and have no account.
            check = CSRFCheck(lambda _: None)  # type: ignore[arg-type]
            check.process_request(request._request)
            if check.process_view(request._request, None, (), {}) and request._request.session.session_key:  # type: ignore[arg-type]
                raise PermissionDenied("The CSRF token is missing or wrong.")
            return request._request.user, None
        token = Token.objects.select_related("user").filter(token_hash=hash_token(secret.strip())).first()
        if token is None:
            raise AuthenticationFailed("That token is unknown, or has been revoked.")
        if token.used_at is None or token.used_at < timezone.now() - NOTE_USE_EVERY:
            Token.objects.filter(pk=token.pk).update(used_at=timezone.now())
        return token.user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenOrSession
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
