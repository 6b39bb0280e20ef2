from django.contrib.auth.views import LogoutView
from django.urls import path

from annotation.projects.views import accounts, passwords, people, projects, texts

site_urls = [
    path("", projects.home, name="home"),
    path("new/", projects.new_project, name="new-project"),
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("sign-in/", passwords.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("tokens/", accounts.api_tokens, name="tokens"),
    path("password/", passwords.ChangePassword.as_view(), name="password"),
    path("forgotten/", passwords.forgotten, name="forgotten"),
    path("reset/<slug:uidb64>/<slug:token>/", passwords.ResetPassword.as_view(), name="reset"),
]

project_urls = [
    path("scores/<int:set_id>/remove/", texts.remove_scores, name="remove-scores"),
    path("settings/", projects.project_settings, name="settings"),
    path("password/", accounts.protect, name="protect"),
    path("state/", projects.set_state, name="set-state"),
    path("record/", projects.record, name="record"),
    path("texts/", texts.texts, name="texts"),
    path("documents/<int:document_id>/", texts.document, name="document"),
    path("documents/<int:document_id>/remove/", texts.remove_document, name="remove-document"),
    path("translations/<int:translation_id>/", texts.translation, name="translation"),
    path("translations/<int:translation_id>/remove/", texts.remove_translation, name="remove-translation"),
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite_many, name="invite-many"),
    path("people/<int:member_id>/", people.person, name="person"),
    path("people/<int:member_id>/link/", people.new_link, name="new-link"),
    path("people/<int:member_id>/revoke/", people.revoke_link, name="revoke-link"),
    path("people/<int:member_id>/anonymise/", people.anonymise, name="anonymise"),
]
