from django.urls import path

from mediaretrieval.views import browse, clusters, copies, home, items, manage, pages, search

app_name = "libraries"
# Names that are not a library's start with "~", which no slug can.
urlpatterns = [
    path("", search.library_list, name="index"),
    path("~upload/", manage.upload, name="upload"),
    path("~pages/", pages.start_library, name="upload_pages"),
    path("~matches", home.matches, name="matches"),
    path("~examples", home.examples, name="examples"),
    path("~about", home.about, name="about"),
    path("<slug:slug>/", search.search, name="search"),
    path("<slug:slug>/browse", browse.browse, name="browse"),
    path("<slug:slug>/clusters/", clusters.all_clusters, name="clusters"),
    path("<slug:slug>/clusters/none", clusters.unclustered, name="unclustered"),
    path("<slug:slug>/clusters/<int:pk>", clusters.cluster, name="cluster"),
    path("<slug:slug>/items/<int:pk>", items.item, name="item"),
    path("<slug:slug>/items/<int:pk>/<slug:size>.webp", items.rendition, name="rendition"),
    path("<slug:slug>/items/<int:pk>/original", items.original, name="original"),
    path("<slug:slug>/items/<int:pk>/change", items.change, name="change_item"),
    path("<slug:slug>/items/<int:pk>/retry", pages.retry, name="retry_page"),
    path("<slug:slug>/items/<int:pk>/copy", pages.replace, name="replace_page"),
    path("<slug:slug>/manage/", manage.manage, name="manage"),
    path("<slug:slug>/manage/pages", pages.add, name="add_pages"),
    path("<slug:slug>/manage/without-content", pages.without_content, name="without_content"),
    path("<slug:slug>/manage/copies", copies.all_pairs, name="copies"),
    path("<slug:slug>/items/<int:pk>/copies", copies.decide, name="decide_copy"),
    path("<slug:slug>/manage/change", manage.change, name="change"),
    path("<slug:slug>/manage/export.<slug:extension>", manage.export, name="export"),
    path("<slug:slug>/manage/uploads/<int:pk>", manage.report, name="report"),
]
