"""The page for a failed CSRF check. Django finds the other error pages by their status."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = "origin" if reason.startswith("Origin checking failed") else "token"
    return render(request, "403.html", {"csrf_cause": cause}, status=403)
