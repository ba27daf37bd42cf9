from django.urls import path

from kxsite.collections.moving import views
from kxsite.collections.moving.format import kinds

urlpatterns = [
    path("import/", views.upload, name="import_collection"),
    *(
        path(f"{model.plural}/<slug:slug>/manage/whole.zip", views.download, {"model": model}, name=f"download_{kind}")
        for kind, model in kinds().items()
    ),
]
