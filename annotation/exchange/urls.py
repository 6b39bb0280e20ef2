from django.urls import path

from annotation.exchange.views import downloads, importing

project_urls = [
    path("import/", importing.upload, name="upload"),
    path("import/<int:upload_id>/", importing.preview, name="preview"),
    path("downloads/", downloads.downloads, name="downloads"),
    path("downloads/files/<slug:export>/", downloads.export_file, name="export"),
    path("downloads/<slug:table>.<slug:extension>", downloads.download, name="download"),
]
