"""What coordinators may not do to their own membership, on a page or by a script."""

from collections.abc import Collection

from annotation.common.errors import Refused
from annotation.projects.access import Access
from annotation.projects.models import Member, Role


def _keep_access(access: Access, member: Member, advice: str) -> None:
    if access.would_lock_out(member):
        raise Refused(f"You would lock yourself out. {advice}")


def check_may_set_roles(access: Access, member: Member, roles: Collection[str]) -> None:
    if Role.COORDINATOR not in roles:
        _keep_access(access, member, "Ask another coordinator to take your role away.")


def check_may_remove_password(access: Access, member: Member) -> None:
    _keep_access(access, member, "To change your password, click your name.")


def check_may_revoke(access: Access, member: Member) -> None:
    _keep_access(access, member, "Ask another coordinator.")


def check_may_remove(access: Access, member: Member) -> None:
    _keep_access(access, member, "Ask another coordinator to remove you.")


def check_may_anonymise(access: Access, member: Member) -> None:
    if member.user_id and member.user == access.user:
        raise Refused("Ask another coordinator to anonymise you.")
