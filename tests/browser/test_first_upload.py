import re
from concurrent.futures import ThreadPoolExecutor

import httpx
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.visitor import sign_in
from tests.rdfsearch.graphs import BIRDS, turtle


def test_a_double_click_makes_one_dataset_and_an_unusable_file_none(page, site):
    page.goto(site.url + "/sign-in/?next=" + reverse("datasets:upload"))
    sign_in(page, site)
    page.set_input_files("[name=upload]", {"name": "blank.csv", "mimeType": "text/csv", "buffer": b""})
    page.get_by_role("button", name="Upload and train").dblclick()
    expect(page.get_by_role("heading", name="The upload could not be used")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("blank.csv: it is empty")

    page.get_by_role("link", name="Upload again").click()
    fields = {"csrfmiddlewaretoken": page.locator("main [name=csrfmiddlewaretoken]").first.input_value()}
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    with httpx.Client(cookies=cookies, trust_env=False, timeout=60) as client, ThreadPoolExecutor() as pool:
        url, files = page.url, {"upload": ("birds.ttl", turtle(BIRDS))}
        replies = list(pool.map(lambda _: client.post(url, data=fields, files=files), range(4)))
    assert {reply.headers["Location"] for reply in replies} == {"/datasets/birds/manage/"}
    page.goto(site.url + "/datasets/")
    expect(page.locator(".tile h3", has_text=re.compile("Birds|Blank"))).to_have_text(["Birds"])

    page.context.clear_cookies()
    page.goto(site.url + "/sign-in/")
    page.fill("[name=username]", "curator")
    page.evaluate("document.querySelector('[name=password]').value = 'x'.repeat(3_000_000)")
    page.press("[name=username]", "Enter")
    expect(page.locator("body")).to_have_text("Sign in, or use a token, to send more than 1 MiB.")
