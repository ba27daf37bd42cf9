from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path
from django.views.generic import RedirectView

from kxsite import views
from kxsite.access import public
from kxsite.accounts import ThrottledSignInForm
from kxsite.api import api

handler400 = "kxsite.errors.bad_request"
handler404 = "kxsite.collections.first_upload.not_found"
urlpatterns = [
    path("api/", public(RedirectView.as_view(pattern_name="api:openapi-view"))),
    path("api/", api.urls),
    path("datasets/", include("rdfsearch.urls")),
    path("libraries/", include("mediaretrieval.urls")),
    path("", include("kxsite.collections.urls")),
    path("", include("kxsite.collections.moving.urls")),
    path("", include("kxsite.publishing.urls")),
    path("jobs/", include("kxsite.jobs.urls")),
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("sign-in/", public(LoginView.as_view(authentication_form=ThrottledSignInForm)), name="login"),
    path("sign-out/", public(LogoutView.as_view()), name="logout"),
    # The admin's own form would be a way round the throttle.
    path("admin/login/", public(RedirectView.as_view(pattern_name="login", query_string=True))),
    path("admin/", admin.site.urls),
]
