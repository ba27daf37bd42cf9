from django.urls import path

from rdfsearch.views import (
    comparing,
    entities,
    exports,
    health,
    managing,
    mistakes,
    photos,
    search,
    side_by_side,
    site,
    teaching,
    verdicts,
)

app_name = "datasets"
# Names that are not a dataset's start with "~", which no slug can.
urlpatterns = [
    path("", search.index, name="index"),
    path("~upload/", managing.upload, name="upload"),
    path("~matches", site.matches, name="matches"),
    path("~examples", site.examples, name="examples"),
    path("<slug:slug>/", search.search, name="search"),
    path("<slug:slug>/suggestions", search.suggestions, name="suggestions"),
    path("<slug:slug>/identify", photos.identify, name="identify"),
    path("<slug:slug>/facets/<slug:key>", search.facet_values, name="facet"),
    path("<slug:slug>/entities/<slug:key>", entities.entity, name="entity"),
    path("<slug:slug>/entities/<slug:key>.<slug:extension>", exports.entity, name="export_entity"),
    path("<slug:slug>/entities/<slug:key>/report", mistakes.report, name="report_mistake"),
    path("<slug:slug>/entities/<slug:key>/verdict", verdicts.give, name="verdict"),
    path("<slug:slug>/side-by-side", side_by_side.side_by_side, name="side_by_side"),
    path("<slug:slug>/pictures/<slug:key>", entities.picture, name="picture"),
    path("<slug:slug>/manage/", managing.manage, name="manage"),
    path("<slug:slug>/manage/change", managing.change, name="change"),
    path("<slug:slug>/manage/export.<slug:extension>", exports.dataset, name="export"),
    path("<slug:slug>/manage/health", health.health, name="health"),
    path("<slug:slug>/manage/models/", comparing.models, name="models"),
    path("<slug:slug>/manage/models/change", comparing.change, name="change_model"),
    path("<slug:slug>/manage/models/teach", teaching.change, name="teach"),
    path("<slug:slug>/manage/models/judgments", teaching.upload, name="upload_judgments"),
    path("<slug:slug>/manage/models/matrix.csv", comparing.matrix, name="matrix"),
    path("<slug:slug>/manage/models/<int:pk>/<slug:name>.svg", comparing.plot, name="plot"),
    path("<slug:slug>/manage/files/<int:pk>", managing.source, name="source"),
]
