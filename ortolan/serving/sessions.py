"""Django's sessions in the database, read without the ORM since every save reads one."""

from typing import Any

from django.contrib.sessions.backends import db
from django.utils import timezone

from annotation.common.plain_sql import fetch, stored_time

SESSION_DATA = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"


# The class's name is in each session's signature. Another name would sign everyone out.
class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        rows = fetch(SESSION_DATA, self.session_key, stored_time(timezone.now()))
        # Django's own way also forgets an unknown key.
        return self.decode(rows[0][0]) if rows else super().load()
