from django.urls import path

from annotation.rating.campaigns import campaign_views, progress_views, reassigning_views
from annotation.rating.campaigns.deleting_views import delete_work, remove_person
from annotation.rating.campaigns.pool import views as pool_views
from annotation.rating.exercises import views as exercise_views
from annotation.rating.grid import views as grid_views
from annotation.rating.open_links import coordinator_views, participant_views

# Under join/, like personal links, so that the log hides its token and any participant id after it.
site_urls = [path("join/open/<slug:token>/", participant_views.arrive, name="arrive")]

save_urls = [path("work/<slug:key>/values/", grid_views.values, name="values")]

project_urls = [
    path("work/participation/", participant_views.own_page, name="participation"),
    path("work/go-on/", participant_views.go_on, name="go-on"),
    path("work/<slug:key>/", grid_views.grid, name="grid"),
    path("work/<slug:key>/submit/", grid_views.submit, name="submit"),
    path("work/<slug:key>/retract/", grid_views.retract, name="retract-submission"),
    path("assignments/", progress_views.assignments, name="assignments"),
    path("assignments/new/", campaign_views.latest_design, name="hand-out"),
    path("assignments/remind/", progress_views.remind, name="remind"),
    path("assignments/of/<int:member_id>/", progress_views.member_assignments, name="member-assignments"),
    path("assignments/of/<int:member_id>/take-back/", reassigning_views.take_back, name="take-back"),
    path("assignments/of/<int:member_id>/reassign/", reassigning_views.reassign, name="reassign"),
    path("assignments/<slug:key>/", progress_views.read_work, name="read-work"),
    path("assignments/<slug:key>/reopen/", reassigning_views.reopen, name="reopen"),
    path("assignments/<slug:key>/delete/", delete_work, name="delete-work"),
    path("campaigns/new/", campaign_views.design, name="new-campaign"),
    path("campaigns/<int:campaign_id>/", campaign_views.coverage, name="campaign"),
    path("campaigns/<int:campaign_id>/design/", campaign_views.design, name="campaign-design"),
    path("campaigns/<int:campaign_id>/hand-out/", campaign_views.preview, name="campaign-preview"),
    path("campaigns/<int:campaign_id>/finish/", campaign_views.finish, name="finish-campaign"),
    path("campaigns/<int:campaign_id>/delete/", campaign_views.delete, name="delete-campaign"),
    path("campaigns/<int:campaign_id>/pool/", pool_views.pool, name="pool"),
    path("campaigns/<int:campaign_id>/draw/", pool_views.draw, name="draw"),
    path("hand-outs/<int:handout_id>/undo/", campaign_views.undo_handout, name="undo-handout"),
    path("people/<int:member_id>/leave-out/", reassigning_views.leave_out, name="leave-out"),
    path("people/<int:member_id>/remove/", remove_person, name="remove-person"),
    path("open-links/", coordinator_views.all_links, name="open-links"),
    path("open-links/new/", coordinator_views.create, name="new-open-link"),
    path("open-links/<int:link_id>/", coordinator_views.watch, name="open-link"),
    path("open-links/<int:link_id>/change/", coordinator_views.change, name="change-open-link"),
    path("open-links/<int:link_id>/renew/", coordinator_views.renew, name="renew-open-link"),
    path("open-links/<int:link_id>/revoke/", coordinator_views.revoke, name="revoke-open-link"),
    path("open-links/<int:link_id>/delete/", coordinator_views.delete, name="delete-open-link"),
    path("people/<int:member_id>/excuse/", coordinator_views.excuse, name="excuse-participant"),
    path("exercises/", exercise_views.exercises, name="exercises"),
    path("exercises/<int:exercise_id>/", exercise_views.exercise, name="exercise"),
    path("exercises/<int:exercise_id>/delete/", exercise_views.delete_exercise, name="delete-exercise"),
]
