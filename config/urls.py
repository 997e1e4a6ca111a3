"""The site's routes: health, the admin, and those of each app."""

from django.urls import include, path

from accounts.admin import site
from combat.ops.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", site.urls),
    path("", include("accounts.urls")),
    path("", include("combat.urls")),
]
