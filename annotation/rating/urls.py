from django.urls import path

from annotation.rating.views import coordinator, rater

project_urls = [
    path("work/", rater.my_work, name="my-work"),
    path("work/next/", rater.next_work, name="next-work"),
    path("work/<int:assignment_id>/", rater.grid, name="grid"),
    path("work/<int:assignment_id>/values/", rater.values, name="values"),
    path("work/<int:assignment_id>/submit/", rater.submit, name="submit"),
    path("assignments/", coordinator.assignments, name="assignments"),
    path("assignments/new/", coordinator.hand_out, name="hand-out"),
    path("assignments/of/<int:member_id>/", coordinator.member_assignments, name="member-assignments"),
    path("assignments/of/<int:member_id>/take-back/", coordinator.take_back, name="take-back"),
]
