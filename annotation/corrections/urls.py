from django.urls import path

from annotation.corrections import views

project_urls = [path("segments/<int:segment_id>/", views.correct_segment, name="correct-segment")]
