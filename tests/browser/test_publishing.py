import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import sign_in

SEDGES = "Species,Colour,Habitat\nBog sedge,brown,bog\nSand sedge,yellow,dune\nWood sedge,green,wood\n"
FETCH = """([url, options]) => fetch(url, options).then(
    async (reply) => [reply.status, await reply.text()], () => "blocked")"""


@pytest.fixture
def other_site(tmp_path):
    """The port of a server for the test's own folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server.server_port
        server.shutdown()


def test_an_invited_editor_helps_and_the_published_key_works_in_another_site(site, page, browser, other_site, tmp_path):
    (tmp_path / "sedges.csv").write_text(SEDGES)
    page.goto(f"{site.url}/datasets/~upload/")
    sign_in(page, site)
    page.locator("input[name=upload]").first.set_input_files(tmp_path / "sedges.csv")
    page.get_by_role("button", name="Upload and train").click()
    page.get_by_label("Username").fill("student")
    page.get_by_role("button", name="Add an editor").click()

    with browser.new_context() as context:
        student = context.new_page()
        student.goto(page.get_by_label("Link to send to student").input_value())
        for field in student.locator("input[type=password]").all():
            field.fill("moss on the north side")
        student.get_by_role("button", name="Save and sign in").click()
        student.get_by_role("link", name="Manage").click()
        student.get_by_label("Licence").fill("https://creativecommons.org/licenses/by/4.0/")
        student.get_by_role("button", name="Save").click()
        expect(student.get_by_role("link", name="CC BY 4.0")).to_be_visible()
        expect(student.get_by_role("button", name="Delete this dataset")).to_have_count(0)

    # Another port is the same site to a browser, which therefore sends the curator's cookie from there.
    api, host = f"{site.url}/api/datasets", page.context.new_page()
    host.goto(f"http://127.0.0.1:{other_site}/")
    status, listed = host.evaluate(FETCH, [api, {}])
    assert status == 200 and "sedges" not in listed
    assert host.evaluate(FETCH, [api, {"credentials": "include"}]) == "blocked"
    assert host.evaluate(FETCH, [api, {"headers": {"Authorization": "Bearer kx_x"}}]) == "blocked"
    assert host.evaluate(FETCH, [f"{site.url}/datasets/", {}]) == "blocked"
    (tmp_path / "private.html").write_text(f'<iframe src="{site.url}/embed/datasets/sedges/"></iframe>')
    host.goto(f"http://127.0.0.1:{other_site}/private.html")
    expect(host.frame_locator("iframe").get_by_role("heading")).to_have_text("Nothing here")

    page.get_by_role("button", name="Publish", exact=True).click()
    (tmp_path / "key.html").write_text(page.get_by_label("Paste this").input_value())
    for name in ("127.0.0.1", "localhost"):  # with the cookie, and without
        host.goto(f"http://{name}:{other_site}/key.html")
        key = host.frame_locator("iframe")
        key.get_by_role("combobox").fill("yellow, in a dune")
        key.get_by_role("combobox").press("Enter")
        key.locator(".result").first.get_by_role("link", name="Sand sedge").click()
        expect(key.get_by_role("heading", level=1)).to_have_text("Sand sedge")
        expect(key.get_by_role("link", name="CC BY 4.0")).to_be_visible()
        expect(key.locator(".masthead, a[href*='/admin/']")).to_have_count(0)
    search = {"method": "POST", "headers": {"Content-Type": "application/json"}, "body": '{"text": "green"}'}
    assert "Wood sedge" in host.evaluate(FETCH, [f"{api}/sedges/search", search])[1]
