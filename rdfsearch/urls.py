from django.urls import path

from rdfsearch.views import (
    compare,
    entities,
    exports,
    feedback,
    health,
    home,
    manage,
    models,
    pictures,
    search,
    versions,
)

app_name = "datasets"
# Names that are not a dataset's start with "~", which no slug can.
urlpatterns = [
    path("", search.dataset_list, name="index"),
    path("~upload/", manage.upload, name="upload"),
    path("~start/", manage.start, name="start"),
    path("~matches", home.matches, name="matches"),
    path("~examples", home.examples, name="examples"),
    path("<slug:slug>/", search.search, name="search"),
    path("<slug:slug>/suggestions", search.suggestions, name="suggestions"),
    path("<slug:slug>/identify", search.identify, name="identify"),
    path("<slug:slug>/facets/<slug:key>", search.facet_values, name="facet"),
    path("<slug:slug>/entities/<slug:key>", entities.entity, name="entity"),
    path("<slug:slug>/entities/<slug:key>.<slug:extension>", exports.entity, name="export_entity"),
    path("<slug:slug>/entities/<slug:key>/report", feedback.report_mistake, name="report_mistake"),
    path("<slug:slug>/entities/<slug:key>/verdict", feedback.judge, name="verdict"),
    path("<slug:slug>/side-by-side", compare.side_by_side, name="side_by_side"),
    path("<slug:slug>/pictures/<slug:key>", pictures.picture, name="picture"),
    path("<slug:slug>/manage/", manage.manage, name="manage"),
    path("<slug:slug>/manage/change", manage.change, name="change"),
    path("<slug:slug>/manage/export.<slug:extension>", exports.dataset, name="export"),
    path("<slug:slug>/manage/health", health.health, name="health"),
    path("<slug:slug>/manage/models/", models.models, name="models"),
    path("<slug:slug>/manage/models/change", models.change, name="change_model"),
    path("<slug:slug>/manage/models/teach", models.teach, name="teach"),
    path("<slug:slug>/manage/models/judgments", models.upload_judgments, name="upload_judgments"),
    path("<slug:slug>/manage/models/matrix.csv", models.matrix, name="matrix"),
    path("<slug:slug>/manage/models/<int:pk>/<slug:name>.svg", models.plot, name="plot"),
    path("<slug:slug>/manage/files/<int:pk>", manage.file, name="source"),
    path("<slug:slug>/manage/sources/<int:pk>", versions.source, name="versions"),
    path("<slug:slug>/manage/review", versions.review, name="review"),
]
