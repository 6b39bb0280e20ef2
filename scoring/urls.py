from django.urls import path

from scoring import views

project_urls = [
    path("results/", views.results, name="results"),
    path("results/status/", views.results_status, name="results-status"),
    path("results/recompute/", views.recompute, name="recompute"),
    path("raters/", views.raters, name="raters"),
]
