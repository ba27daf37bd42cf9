import re

from playwright.sync_api import expect

from tests.browser.visitor import sign_in


def test_sentence_chips_edit_result_feedback(sample_site, page):
    page.goto(f"{sample_site.url}/datasets/sample-animals/")
    box = page.get_by_role("combobox")
    box.fill("a blue mamal with rosettes in the rainforests of South America")
    box.press("Enter")
    chips = page.locator(".chip > span")
    expect(chips).to_contain_text(["Blue", "Mammal", "Rosettes", "Rainforest", "South America"])
    expect(page.locator(".corrections")).to_contain_text("mamal")

    page.get_by_label("Say the opposite of Blue").click()
    expect(page.locator(".chip-absent")).to_contain_text("Not blue")
    first = page.locator(".result").first
    expect(first.get_by_role("heading")).to_contain_text("Jaguar")
    expect(first.locator(".conflicting")).to_have_count(0)

    search = page.url
    first.get_by_role("button", name="That’s it").click()
    expect(first).to_contain_text("a curator will review it")
    assert page.url == search

    page.goto(f"{sample_site.url}/datasets/sample-animals/manage/models/")
    sign_in(page, sample_site)
    page.get_by_role("link", name="1 to review").click()
    row = page.locator("#result_list tbody tr")
    expect(row).to_contain_text(re.compile("Jaguar.*Not blue.*rosettes.*Right", re.DOTALL))
    row.get_by_role("checkbox").check()
    page.get_by_label("Action:").select_option("accept")
    page.get_by_role("button", name="Go").click()
    expect(page.get_by_text("Accepted 1 of 1.")).to_be_visible()
