import re

from playwright.sync_api import expect

from rdfsearch.services.maintenance import DEMO
from tests.browser.visitor import sign_in


def test_upload_progress_publish_search_entity(site, page):
    page.goto(f"{site.url}/datasets/~upload/")
    sign_in(page, site)
    page.get_by_label("Files").set_input_files(DEMO)
    page.get_by_role("button", name="Upload and train").click()
    expect(page.locator(".job-done")).to_contain_text("Import and train Animals")
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Published")
    page.get_by_role("button", name="Sign out").click()

    page.get_by_role("link", name="Animals", exact=True).click()
    box = page.get_by_role("combobox")
    box.fill("Mammal, Rainforest, South America, Blue")
    box.press("Enter")
    expect(page.locator(".chip")).to_have_count(4)
    box.press_sequentially("roset")
    expect(page.get_by_role("option").first).to_contain_text("Rosettes")
    box.press("ArrowDown")
    box.press("Enter")
    expect(page.locator(".chip")).to_have_count(5)
    page.reload()
    first = page.locator(".result").first
    expect(first).to_contain_text(re.compile(r"Jaguar.*\d+%", re.DOTALL))
    expect(first.locator(".conflicting")).to_have_text("Conflicts: Blue")
    page.get_by_label("Remove Blue").click()
    expect(page.locator(".lead")).to_have_text("1 matches every feature exactly.")
    page.go_back()
    expect(page.locator(".chip")).to_have_count(5)

    first.get_by_role("link", name="Jaguar").click()
    expect(page.get_by_text("Panthera onca")).to_be_visible()
    expect(page.locator(".look-alikes")).to_contain_text("Leopard")
