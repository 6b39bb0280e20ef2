"""Who may see what. Every view of a project loads it through here.

Strangers get 404, so that they cannot tell which projects exist. Members who lack the role get 403.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.views.decorators.cache import never_cache

from annotation.common.errors import NotSignedIn
from annotation.common.plain_sql import ModelColumns, fetch
from annotation.projects.models import Link, Member, Project, Role, User

LINKS_IN_SESSION = "links"

COORDINATORS = (Role.COORDINATOR,)
ANALYSTS = (Role.COORDINATOR, Role.RESEARCHER)
TRANSLATORS = (Role.TRANSLATOR,)
MEMBERS = tuple(Role)

_MEMBER = ModelColumns(Member, "member")
_PROJECT = ModelColumns(Project, "project")
# Once someone has a password, no link signs in as them.
_LINKED_MEMBER = f"""
    SELECT {_MEMBER.sql}, {_PROJECT.sql}
    FROM projects_link link
    JOIN projects_member member ON member.id = link.member_id
    JOIN projects_project project ON project.id = member.project_id
    WHERE link.id = %s AND link.revoked_at IS NULL AND member.user_id IS NULL
"""


def _linked_member(link_id: int) -> Member | None:
    rows = fetch(_LINKED_MEMBER, link_id)
    if not rows:
        return None
    member = _MEMBER.instance(rows[0][: _MEMBER.count])
    member.project = _PROJECT.instance(rows[0][_MEMBER.count :])
    return member


@dataclass
class Access:
    """What the visitor is in one project."""

    project: Project
    roles: set[str]
    # Whose work the visitor may open. A link outranks an account: it is what they last asked for.
    translator: Member | None = None
    user: User | None = None

    @property
    def actor(self) -> str:
        """Who the audit log says has acted."""
        return self.user.name if self.user else self.rater.name

    @property
    def coordinates(self) -> bool:
        return Role.COORDINATOR in self.roles

    @property
    def analyses(self) -> bool:
        return not self.roles.isdisjoint(ANALYSTS)

    @property
    def role_names(self) -> list[str]:
        return [role.label for role in Role if role in self.roles]

    @property
    def rater(self) -> Member:
        if self.translator is None:
            raise PermissionDenied
        return self.translator

    def would_lock_out(self, member: Member) -> bool:
        """Whether the visitor coordinates only through this membership."""
        return self.user is not None and not self.user.is_owner and member.user_id == self.user.pk


def account(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def sign_in_by_link(request: HttpRequest, link: Link) -> None:
    links = request.session.get(LINKS_IN_SESSION, {})
    # They are signed in already. If the answer with a new key were lost, that would sign them out.
    if links.get(link.member.project.slug) == link.pk:
        return
    request.session.cycle_key()
    request.session[LINKS_IN_SESSION] = {**links, link.member.project.slug: link.pk}


def _linked_members(request: HttpRequest, slug: str | None) -> list[Member]:
    links = request.session.get(LINKS_IN_SESSION, {})
    link_ids = [link_id for project_slug, link_id in links.items() if slug in (None, project_slug)]
    return [member for member in map(_linked_member, link_ids) if member]


def accesses(request: HttpRequest, slug: str | None = None) -> list[Access]:
    """The visitor's access to every project, or in the one with this slug."""
    by_project: dict[int, Access] = {}
    user = account(request)
    if user:
        projects = Project.objects.filter(slug=slug) if slug else Project.objects.all()
        if user.is_owner:
            by_project = {project.pk: Access(project, {Role.COORDINATOR}, user=user) for project in projects}
        for member in user.memberships.filter(project__in=projects).select_related("project"):
            access = by_project.setdefault(member.project_id, Access(member.project, set(), user=user))
            access.roles.update(member.roles)
            access.translator = member if Role.TRANSLATOR in member.roles else None
    # A link gives the translator's role alone. The others need a password.
    for member in _linked_members(request, slug):
        if Role.TRANSLATOR in member.roles:
            access = by_project.setdefault(member.project_id, Access(member.project, set()))
            access.roles.add(Role.TRANSLATOR)
            access.translator = member
    if not user and not by_project and (slug is None or not _linked_members(request, None)):
        raise NotSignedIn
    return [access for access in by_project.values() if access.roles]


def require(request: HttpRequest, slug: str, roles: tuple[Role, ...]) -> Access:
    """The visitor's access to the project, in which they must have one of the roles."""
    matching = accesses(request, slug)
    if not matching:
        raise Http404
    access = matching[0]
    if access.roles.isdisjoint(roles):
        raise PermissionDenied
    return access


def may_create_projects(user: User | None) -> bool:
    if user is None:
        return False
    return user.is_owner or any(Role.COORDINATOR in member.roles for member in user.memberships.all())


def may_reset_account(coordinator: User | None, user: User) -> bool:
    """Whoever holds the reset link can enter all the account's projects, so they must run them already."""
    if coordinator is None or user.is_owner:
        return False
    coordinated = {
        member.project_id for member in coordinator.memberships.all() if Role.COORDINATOR in member.roles
    }
    return coordinator.is_owner or not user.memberships.exclude(project__in=coordinated).exists()


PageView = Callable[Concatenate[HttpRequest, Access, ...], HttpResponseBase]


def project_page(roles: tuple[Role, ...]) -> Callable[[PageView], Callable[..., HttpResponseBase]]:
    """Gives a view, and its template, the visitor's access in place of the project's slug."""

    def decorate(view: PageView) -> Callable[..., HttpResponseBase]:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            try:
                access = require(request, slug, roles)
            except NotSignedIn:
                return redirect_to_login(request.get_full_path())
            response = view(request, access, **arguments)
            if isinstance(response, TemplateResponse):
                context = response.context_data or {}
                response.context_data = {"access": access, "project": access.project} | context
            return response

        return guarded

    return decorate
