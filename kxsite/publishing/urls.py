from django.urls import path

from kxsite.collections.models import collection_models
from kxsite.publishing import profile, sitemaps

urlpatterns = [
    path("theme.css", profile.theme, name="theme"),
    path("logo.webp", profile.logo, name="logo"),
    path("robots.txt", sitemaps.robots),
    # A sitemap may list only what lies under its own folder, so all are at the top.
    path("sitemap.xml", sitemaps.index, name="sitemap"),
    path("sitemap-site.xml", sitemaps.of_site, name="site_sitemap"),
    *(
        path(
            f"sitemap-{kind.plural}-<slug:slug>.xml", sitemaps.of_collection, {"model": kind}, f"{kind.plural}_sitemap"
        )
        for kind in collection_models()
    ),
]
