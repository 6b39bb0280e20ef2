from django.contrib.auth.views import LogoutView
from django.urls import path

from annotation.projects import views as project_views
from annotation.projects.accounts import password_views
from annotation.projects.accounts import views as account_views
from annotation.projects.members import views as member_views
from annotation.projects.texts import views as text_views

site_urls = [
    path("", project_views.home, name="home"),
    path("new/", project_views.new_project, name="new-project"),
    path("setup/<slug:token>/", account_views.setup, name="setup"),
    path("join/<slug:token>/", account_views.join, name="join"),
    path("sign-in/", password_views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("tokens/", account_views.api_tokens, name="tokens"),
    path("password/", password_views.ChangePassword.as_view(), name="password"),
    path("forgotten/", password_views.forgotten, name="forgotten"),
    path("reset/<slug:uidb64>/<slug:token>/", password_views.ResetPassword.as_view(), name="reset"),
]

project_urls = [
    path("scores/<int:set_id>/remove/", text_views.remove_scores, name="remove-scores"),
    path("settings/", project_views.project_settings, name="settings"),
    path("password/", account_views.protect, name="protect"),
    path("state/", project_views.set_state, name="set-state"),
    path("record/", project_views.audit_log, name="record"),
    path("texts/", text_views.texts, name="texts"),
    path("texts/kinds/", text_views.state_kinds, name="state-kinds"),
    path("documents/<int:document_id>/", text_views.document, name="document"),
    path("documents/<int:document_id>/rename/", text_views.rename_document, name="rename-document"),
    path("documents/<int:document_id>/retire/", text_views.retire_document, name="retire-document"),
    path(
        "documents/<int:document_id>/bring-back/", text_views.bring_back_document, name="bring-back-document"
    ),
    path("documents/<int:document_id>/remove/", text_views.remove_document, name="remove-document"),
    path("translations/<int:translation_id>/", text_views.translation, name="translation"),
    path(
        "translations/<int:translation_id>/remove/", text_views.remove_translation, name="remove-translation"
    ),
    path("people/", member_views.people, name="people"),
    path("people/invite/", member_views.invite_many, name="invite-many"),
    path("people/<int:member_id>/", member_views.person, name="person"),
    path("people/<int:member_id>/link/", member_views.new_link, name="new-link"),
    path("people/<int:member_id>/reset/", account_views.reset_account, name="reset-account"),
    path("people/<int:member_id>/revoke/", member_views.revoke_link, name="revoke-link"),
    path("people/<int:member_id>/anonymise/", member_views.anonymise, name="anonymise"),
]
