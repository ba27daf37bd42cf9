import io

from PIL import Image
from playwright.sync_api import expect

from tests.browser.visitor import answer, sign_in
from tests.kxsite.sites import wait_for
from tests.mediaretrieval.albums import png, zipped

TREES = """Name,Leaves,Bark,Fruit
Oak,lobed,furrowed,nut
Beech,oval,smooth,nut
Hawthorn,lobed,furrowed,berry
Holly,oval,smooth,berry
Maple,lobed,smooth,winged
Elm,oval,furrowed,winged
"""
HOLLY = ("oval", "smooth", "berry")


def test_zip_of_table_and_photos_illustrated_key_report_correction_changed_result_and_undo(site, page, tmp_path):
    Image.new("RGB", (900, 600), "green").save(photo := io.BytesIO(), "JPEG")
    files = {"trees.csv": TREES, "questions.csv": "Column,Question,Ease\nLeaves,What shape are the leaves?,1\n"}
    files |= {"photos/Holly_1.jpg": photo.getvalue(), "lobed.png": png("lobed"), "oval.png": png("oval")}
    (sheet := tmp_path / "trees.zip").write_bytes(zipped(files))
    page.goto(f"{site.url}/datasets/~upload/")
    sign_in(page, site)
    page.get_by_label("Files").set_input_files(sheet)
    page.get_by_role("button", name="Upload and train").click()
    page.get_by_role("link", name="Search it").click()

    first = page.locator(".result h3").first
    expect(page.get_by_role("heading", name="What shape are the leaves?")).to_be_visible()
    expect(page.locator(".choice img")).to_have_count(2)
    for _ in range(2):
        answer(page, HOLLY)
    holly = page.locator(".result").filter(has_text="Holly")
    expect(holly.locator(".matching")).to_have_count(2)
    holly.scroll_into_view_if_needed()
    expect(holly.locator("img")).to_have_js_property("naturalWidth", 400)

    page.goto(page.url.partition("?")[0])
    page.get_by_role("combobox").fill("lobed, smooth, berry")
    page.get_by_role("combobox").press("Enter")
    expect(page.get_by_text("None matches every feature exactly")).to_be_visible()
    search = page.url

    page.locator(".result").get_by_role("link", name="Holly", exact=True).click()
    page.get_by_role("link", name="Report a mistake").click()
    page.get_by_label("What is wrong").fill("Its leaves have spiny lobes.")
    page.get_by_role("button", name="Send report").click()
    page.get_by_role("link", name="Edit this entity").click()
    expect(page.get_by_text("Its leaves have spiny lobes.")).to_be_visible()
    page.get_by_role("link", name="Correct Leaves: oval").click()
    page.get_by_label("New value").fill("lo")
    expect(page.locator("#values option")).to_have_attribute("value", "lobed")
    page.get_by_label("New value").fill("lobed")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("del")).to_have_text("oval")
    editor = page.url

    def search_says(text):
        page.goto(search)
        return page.get_by_text(text).count()

    wait_for(lambda: search_says("1 matches every feature exactly"), seconds=180)
    expect(first).to_have_text("Holly")
    page.goto(editor)
    page.get_by_role("button", name="Undo: Corrected").click()
    wait_for(lambda: search_says("None matches every feature exactly"), seconds=180)
