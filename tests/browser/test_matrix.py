from playwright.sync_api import expect

from tests.browser.visitor import answer, sign_in
from tests.kxsite.sites import wait_for

HOLLY = ("oval", "spiny", "berry")


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+v")


def type_cells(page, text):
    first, *others = text.split("\t")
    page.keyboard.type(first)
    for cell in others:
        page.keyboard.press("Tab")
        page.keyboard.type(cell)


def answer_as(page, words):
    """A visitor answers two questions about a thing that these words describe. Returns the first result."""
    for _ in range(2):
        answer(page, words)
    return page.locator(".result h3").first


def test_from_an_empty_dataset_through_the_matrix_to_a_published_key(site, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{site.url}/datasets/~upload/")
    sign_in(page, site)
    page.get_by_label("Name of the key").fill("Hedges")
    page.get_by_role("button", name="Start an empty dataset").click()
    expect(page.get_by_text("Type the name of your first entity")).to_be_visible()
    keys, state = page.keyboard, page.locator("#matrix-state")

    def cells(name):
        return page.get_by_role("row").filter(has_text=name).get_by_role("gridcell")

    paste(page, "Tree\tLeaves\tFruit\r\nOak\tlobed\tnut\r\nBeech\toval\tnut\r\n")
    expect(cells("Beech")).to_have_text(["oval", "nut"])
    keys.press("Control+z")
    expect(cells("Beech")).to_have_count(0)
    keys.press("Control+y")
    expect(cells("Beech")).to_have_count(2)

    page.get_by_role("button", name="Add entity").click()
    type_cells(page, "Hawthorn\tlo")
    expect(page.get_by_role("option")).to_have_text(["lobed"])
    keys.press("ArrowDown")
    type_cells(page, "\tnut\t")
    expect(page.get_by_role("img", name="Cannot be told apart from “Oak”")).to_be_visible()

    # What is typed without a connection is saved once there is one, even by the next page.
    page.route("**/change/", lambda route: route.abort())
    type_cells(page, "Holly\toval\tberry\t")
    cells("Hawthorn").nth(1).click()
    keys.type("berry\n")
    expect(state).to_contain_text("cannot be reached")
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.unroute("**/change/")
    expect(cells("Holly")).to_have_text(["oval", "berry"])
    expect(state).to_have_text("Saved.")
    expect(page.get_by_role("img", name="Cannot be told apart")).to_have_count(0)

    page.get_by_role("button", name="Add facet").click()
    keys.type("Leaf length")
    page.get_by_label("A number").check()
    page.get_by_label("Unit").fill("mm")
    keys.press("Enter")
    expect(page.get_by_role("textbox", name="Leaf length (mm) of Oak")).to_be_focused()
    keys.type("7-12 cm\nlong\n")
    expect(page.get_by_role("region", name="Not saved")).to_contain_text("“long” is not a number in mm")
    expect(cells("Beech").nth(2)).to_have_text("long")
    expect(cells("Oak").nth(2)).to_have_text("70–120")
    for key in ("ArrowUp", "Escape", "ArrowUp", "Shift+ArrowLeft", "Control+c"):
        keys.press(key)
    assert page.evaluate("navigator.clipboard.readText()") == "nut\t70–120"
    for key in ("ArrowRight", "Delete"):
        keys.press(key)
    expect(cells("Oak")).to_have_text(["lobed", "nut", ""])
    paste(page, "\tplain\n\tplain\n\tplain\n\tplain")
    expect(page.get_by_role("columnheader").last).to_have_text("Facet 4")

    # A colleague changes a cell while it is being typed in.
    colleague = page.context.new_page()
    colleague.goto(page.url)
    cells("Holly").nth(3).click()
    keys.type("spiny")
    colleague.get_by_role("row").filter(has_text="Holly").get_by_role("gridcell").nth(3).click()
    colleague.keyboard.type("glossy\n")
    expect(colleague.get_by_text("from “plain” to “glossy”")).to_be_visible()
    keys.press("Enter")
    expect(page.get_by_role("region", name="Not saved")).to_contain_text("changed this to “glossy”")
    page.get_by_role("button", name="Save mine").click()
    expect(state).to_have_text("Saved.")
    expect(cells("Holly").nth(3)).to_have_text("spiny")

    page.get_by_role("link", name="try it and publish it").click()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("button", name="Unpublish")).to_be_visible()
    page.goto("about:blank")  # the manage page polls, and would go to the sign-in form by itself
    page.context.clear_cookies()
    wait_for(lambda: page.goto(f"{site.url}/datasets/hedges/").ok)
    expect(answer_as(page, HOLLY)).to_have_text("Holly")
