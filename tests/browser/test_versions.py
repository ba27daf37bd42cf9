from playwright.sync_api import expect

from tests.browser.visitor import sign_in
from tests.kxsite.sites import wait_for

JANUARY = """Name,Length (cm),Weight (g),Colour,Nest site,Recorder
Osprey,55,300,brown,Loch Garten,ann@example.org
Kestrel,34,190,red,church tower,bob@example.org
Hobby,32,210,grey,crow's nest,cat@example.org
Merlin,28,180,grey,heather,dan@example.org
"""
FEBRUARY = """Name;Length (cm);Weight (g);Colour;Nest sites;Recorded by
Merlin;28;180;grey;heather;dan@example.org
Western osprey;55;300;brown;Loch Garten;ann@example.org
Kestrel;35;190;red;church tower;bob@example.org
Hobby;32;210;grey;crow's nest;cat@example.org
Goshawk;60;900;white;larch;eve@example.org
"""
MARCH = FEBRUARY.replace(";300;", ";1400;").replace("Merlin;28;180;grey;heather;dan@example.org\n", "")


def test_three_monthly_versions_with_edits_in_between(site, page, browser, tmp_path):
    for name, text in {"traits.csv": JANUARY, "traits-feb.csv": FEBRUARY, "March FINAL.csv": MARCH}.items():
        (tmp_path / name).write_text(text)
    manage, visitor = f"{site.url}/datasets/traits/manage/", browser.new_page()
    page.goto(f"{site.url}/datasets/~upload/")
    sign_in(page, site)
    page.get_by_label("Files").set_input_files(tmp_path / "traits.csv")
    page.get_by_role("button", name="Upload and train").click()
    page.get_by_role("link", name="Check the columns").click()
    page.get_by_label("Read Recorder as").select_option("Ignored")
    page.get_by_role("button", name="Save and read again").click()
    page.get_by_role("button", name="Publish", exact=True).click()

    page.get_by_role("link", name="Entities").click()
    page.get_by_role("link", name="Osprey").click()
    osprey = site.url + page.get_by_role("link", name="See it as visitors do").get_attribute("href")
    page.get_by_role("link", name="Correct Weight (g): 300").click()
    page.get_by_label("New value").fill("1500")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Retract Nest site").click()

    def visitors_see(*texts):
        def is_shown():
            visitor.goto(osprey)
            shown = visitor.locator("main").inner_text()
            assert "Garten" not in shown and "example.org" not in shown
            return all(text in shown for text in texts)

        wait_for(is_shown, seconds=120)

    visitors_see("Osprey", "1500")

    page.goto(manage)
    page.get_by_label("Files").set_input_files(tmp_path / "traits-feb.csv")
    page.get_by_role("button", name="Upload and train").click()
    page.get_by_role("link", name="See what would change").click()
    expect(page.locator("#rows_renamed tbody")).to_have_text("OspreyWestern osprey")
    expect(page.locator("#rows_added")).to_contain_text("Goshawk")
    page.get_by_role("button", name="Yes, put it live").click()
    visitors_see("Western osprey", "1500")

    page.get_by_role("link", name="Upload a new version").click()
    page.get_by_label("File").set_input_files(tmp_path / "March FINAL.csv")
    page.get_by_role("button", name="Upload and compare").click()
    expect(page.locator("#conflicts tbody")).to_have_text("Western ospreyWeight (g)15001400")
    expect(page.locator("#rows_removed")).to_contain_text("Merlin")
    page.get_by_role("button", name="Yes, put it live").click()
    visitors_see("1400")
    page.get_by_role("link", name="Settle the conflicts").click()
    page.get_by_role("button", name="Use my correction").click()
    visitors_see("1500")

    page.goto(manage)
    page.get_by_role("link", name="3 versions").click()
    page.get_by_role("listitem").filter(has_text="traits.csv").get_by_role("button", name="Use this version").click()
    visitors_see("Osprey", "1500")
