from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "kxsite.collections.admin_site.ScopedAdminSite"
