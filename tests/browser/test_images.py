import re

from playwright.sync_api import expect

from tests.browser.visitor import sign_in
from tests.kxsite.sites import wait_for
from tests.mediaretrieval.albums import FARM, described, png

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_upload_clusters_search_admin_edit_changed_result(site, page, tmp_path):
    folder = tmp_path / "farm"
    folder.mkdir()
    for name, data in (described(FARM) | {"broken.jpg": b"not a picture"}).items():
        (folder / name).write_bytes(data)
    (folder / "@eaDir").mkdir()
    (folder / "@eaDir" / "small.png").write_bytes(png("small"))
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    page.goto(f"{site.url}/libraries/~upload/")
    sign_in(page, site)
    page.wait_for_url("**/~upload/")
    page.goto(f"{site.url}/datasets/~upload/")
    page.get_by_label("Or a folder").set_input_files(folder)
    expect(page.get_by_label("Or a folder")).to_have_js_property("files.length", 7)
    page.goto(f"{site.url}/libraries/~upload/")
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_role("status")).to_contain_text("7 files")
    page.evaluate(DROP, ["pug.png", list(png("pug"))])
    page.get_by_label("Description of pug.png").fill("A small dog yawns")
    page.get_by_label("Tags of pug.png").fill("dog, pet")
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#status")).to_contain_text("6 images in 2 clusters")
    expect(page.locator("#uploads")).to_contain_text("6 new, 1 skipped")
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Farm Published")

    page.get_by_role("link", name="All clusters").click()
    expect(page.locator(".albums > li")).to_have_text(
        [re.compile(r"Dog.*4 images", re.DOTALL), re.compile(r"[Tt]ractor.*2 images", re.DOTALL)]
    )
    page.get_by_role("link", name="Search", exact=True).click()
    box, results = page.get_by_role("searchbox"), page.locator(".matches > li")
    box.fill("vehicle -rusty")
    box.press("Enter")
    expect(results).to_have_text([re.compile("A red tractor")])
    page.get_by_text("By cluster").click()
    expect(page.locator(".group h2")).to_contain_text(re.compile("tractor", re.IGNORECASE))
    assert page.url.endswith("/libraries/farm/?q=vehicle+-rusty&view=clusters")
    page.evaluate(DROP, ["letter.txt", list(b"no photo")])
    expect(page.locator("#found [role=alert]")).to_contain_text("That photo cannot be used")
    page.get_by_label("Remove the photo").click()
    expect(results).to_have_count(1)
    box.fill("rusty tracter")
    box.press("Enter")
    expect(page.locator("#found")).to_contain_text("Read “tracter” as tractor.")
    expect(results).to_have_text([re.compile("A rusty tractor")])
    page.get_by_role("button", name="Show looser matches").press("Enter")
    expect(page.locator(".looser .matches > li")).to_have_text([re.compile("A red tractor")])
    expect(page.get_by_role("heading", name="Looser matches")).to_be_focused()
    page.get_by_role("button", name="Search as typed").click()
    expect(results).to_have_text([re.compile("A rusty tractor")])
    page.wait_for_url(re.compile("&looser=1&as_typed=1$"))
    box.fill("giraffe")
    box.press("Enter")
    expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()
    page.wait_for_url(re.compile(r"\?q=giraffe&view=clusters$"))

    page.goto(f"{site.url}/libraries/farm/?q=yawn")
    page.get_by_role("link", name="A small dog yawns").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Description").fill("A small dog chews a toy giraffe")
    page.get_by_role("button", name="Save", exact=True).click()
    wait_for(lambda: page.request.get(f"{site.url}/api/libraries/farm/images/search?q=giraffe").json()["results"])

    page.context.clear_cookies()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(site.url)
    page.get_by_role("link", name="Farm").click()
    box.fill("giraffe")
    box.press("Enter")
    expect(results).to_have_text([re.compile("A small dog chews a toy giraffe")])
    page.wait_for_function("() => document.querySelector('.matches img').naturalWidth == 24")
    assert (page.evaluate("() => document.documentElement.scrollWidth"), errors) == (360, [])
