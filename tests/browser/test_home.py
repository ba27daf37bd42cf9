from playwright.sync_api import expect


def test_one_box_searches_datasets_and_libraries_together(sample_site, page):
    page.goto(sample_site.url)
    box, collections = page.get_by_role("searchbox"), page.locator(".finding:visible h2")

    def search(text):
        box.fill(text)
        with page.expect_navigation():
            box.press("Enter")
        expect(page.locator(".source")).to_have_count(0)

    search("Why cats purr")
    expect(collections.first).to_have_text("Pictures and pages (sample)")
    search("cat")
    expect(collections).to_have_count(2)
    search("snow leopard")
    expect(collections).to_have_text(["Animals (sample)"])

    search("zzqx")
    expect(page.get_by_role("heading", name="Nothing matches “zzqx”")).to_be_visible()
    page.locator(".tries a").first.click()
    expect(collections.first).to_be_visible()
