from django.urls import path

from annotation.rating.views import dashboard, exercises, rater, steering

project_urls = [
    path("work/<slug:key>/", rater.grid, name="grid"),
    path("work/<slug:key>/values/", rater.values, name="values"),
    path("work/<slug:key>/submit/", rater.submit, name="submit"),
    path("assignments/", dashboard.assignments, name="assignments"),
    path("assignments/new/", dashboard.hand_out, name="hand-out"),
    path("assignments/remind/", dashboard.remind, name="remind"),
    path("assignments/of/<int:member_id>/", dashboard.member_assignments, name="member-assignments"),
    path("assignments/of/<int:member_id>/take-back/", steering.take_back, name="take-back"),
    path("assignments/of/<int:member_id>/reassign/", steering.reassign, name="reassign"),
    path("assignments/<slug:key>/", dashboard.read_work, name="read-work"),
    path("assignments/<slug:key>/reopen/", steering.reopen, name="reopen"),
    path("assignments/<slug:key>/delete/", steering.delete_work, name="delete-work"),
    path("people/<int:member_id>/leave-out/", steering.leave_out, name="leave-out"),
    path("people/<int:member_id>/remove/", steering.remove_person, name="remove-person"),
    path("exercises/", exercises.exercises, name="exercises"),
    path("exercises/<int:exercise_id>/", exercises.exercise, name="exercise"),
    path("exercises/<int:exercise_id>/delete/", exercises.delete_exercise, name="delete-exercise"),
]
