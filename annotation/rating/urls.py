from django.urls import path

from annotation.rating.campaigns import reassigning_views
from annotation.rating.campaigns import views as campaign_views
from annotation.rating.campaigns.deleting_views import delete_work, remove_person
from annotation.rating.exercises import views as exercise_views
from annotation.rating.grid import views as grid_views

project_urls = [
    path("work/<slug:key>/", grid_views.grid, name="grid"),
    path("work/<slug:key>/values/", grid_views.values, name="values"),
    path("work/<slug:key>/submit/", grid_views.submit, name="submit"),
    path("work/<slug:key>/retract/", grid_views.retract, name="retract-submission"),
    path("assignments/", campaign_views.assignments, name="assignments"),
    path("assignments/new/", campaign_views.hand_out, name="hand-out"),
    path("assignments/remind/", campaign_views.remind, name="remind"),
    path("assignments/of/<int:member_id>/", campaign_views.member_assignments, name="member-assignments"),
    path("assignments/of/<int:member_id>/take-back/", reassigning_views.take_back, name="take-back"),
    path("assignments/of/<int:member_id>/reassign/", reassigning_views.reassign, name="reassign"),
    path("assignments/<slug:key>/", campaign_views.read_work, name="read-work"),
    path("assignments/<slug:key>/reopen/", reassigning_views.reopen, name="reopen"),
    path("assignments/<slug:key>/delete/", delete_work, name="delete-work"),
    path("people/<int:member_id>/leave-out/", reassigning_views.leave_out, name="leave-out"),
    path("people/<int:member_id>/remove/", remove_person, name="remove-person"),
    path("exercises/", exercise_views.exercises, name="exercises"),
    path("exercises/<int:exercise_id>/", exercise_views.exercise, name="exercise"),
    path("exercises/<int:exercise_id>/delete/", exercise_views.delete_exercise, name="delete-exercise"),
]
