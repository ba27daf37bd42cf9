"""Whatever is typed into an address, no page fails."""

from django.test import Client

from tests.crawling import plant, routes

PARAMETERS = """q typed has not reply unsure photo show why-not e name from like limit offset cluster page view order
blocks columns table value correct subject watching next sort open all""".split()
ODD = ["a\0b", "9" * 30, "-1", "²"]


def test_no_page_fails_on_odd_parameters_or_numbers(curator, run_jobs, settings):
    settings.RATE_LIMIT = None
    planted = plant("birds", "Bird", curator.user, run_jobs, is_public=True)
    ours = [route for route in routes() if not route.startswith("/admin/") or "{pk}" in route]
    asked = [(url, dict.fromkeys(PARAMETERS, odd)) for route in ours for url in planted.urls(route) for odd in ODD]
    asked += [("/datasets/birds/", {name: [odd] * 500}) for name in ("has", "reply", "unsure") for odd in ODD[:2]]
    planted.rows, planted.page = dict.fromkeys(planted.rows, 10**30), 10**30
    asked += [(url, {}) for route in ours if "{pk}" in route or "id}" in route for url in planted.urls(route)]
    asked += [(url, {}) for route in ours if "{slug}" in route for url in planted.urls(route, slug="a%00b")]

    client = Client(raise_request_exception=False)
    client.force_login(curator.user)
    assert [(url, query.get("q")) for url, query in asked if client.get(url, query).status_code == 500] == []
