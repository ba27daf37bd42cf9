import re

from playwright.sync_api import expect

from tests.browser.visitor import PHONE, answer

# The jaguar's record in the sample data.
JAGUAR = {"mammal", "day", "night", "rainforest", "wetland", "savannah", "south america", "central america"}
JAGUAR |= {"north america", "mammals", "reptiles", "fish", "yellow", "black", "rosettes"}
TOO_SMALL = """() => [...document.querySelectorAll("#key :is(a, button, label)")]
    .filter((target) => target.getBoundingClientRect().height < 44).map((target) => target.outerHTML)"""


def test_the_key_is_walked_to_its_end_on_a_phone_with_the_leader_in_sight(sample_site, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{sample_site.url}/datasets/sample-animals/")
    question, leader = page.get_by_role("region", name="Next question"), page.locator(".leader").first
    question.get_by_role("button", name="Next").click()  # with nothing ticked
    first = answer(page, set())
    page.get_by_role("link", name="Back one step").click()
    expect(question.get_by_role("heading")).to_have_text(first)

    places = set()
    answer(page, JAGUAR, "75 kg")
    while question.count():
        expect(leader).to_be_in_viewport(ratio=1)
        expect(question.get_by_role("heading")).to_be_focused()
        expect(page.locator("#reply-unsure")).to_be_in_viewport(ratio=1)
        assert page.evaluate(TOO_SMALL) == [] and page.evaluate("document.documentElement.scrollWidth") == 360
        places.add(round(question.bounding_box()["y"]))
        answer(page, JAGUAR, "75 kg")
    assert len(places) == 1 and page.locator(".trail li").count() <= 8
    expect(page.get_by_role("heading", name="It is most likely: Jaguar")).to_be_in_viewport()
    page.get_by_role("link", name="Check it against its page").click()
    expect(page.locator(".look-alikes")).to_contain_text("Leopard")
    page.get_by_role("link", name="Back to the search").click()

    page.get_by_text("Ask why not").click()
    page.get_by_role("textbox", name="Why not").fill("leopard")
    page.get_by_role("button", name="Why not?").click()
    expect(page.locator("#why-not")).to_contain_text(re.compile(r"Leopard comes \d+"))
    for box in page.get_by_role("checkbox", name="Compare").all()[:2]:
        box.check()
    page.get_by_role("link", name="Show more").click()
    expect(page.locator(".result")).to_have_count(40)
    page.get_by_role("button", name="Compare side by side").click()
    expect(page.get_by_role("table")).to_contain_text("Jaguar")

    page.goto(f"{sample_site.url}/datasets/sample-animals/")
    page.context.set_offline(True)
    page.get_by_role("combobox").fill("spots, night, rainforest")
    page.get_by_role("combobox").press("Enter")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    page.context.set_offline(False)
    page.get_by_role("combobox").press("Enter")
    page.get_by_role("link", name="Remove Night").press("Enter")
    expect(page.get_by_role("link", name="Remove Rainforest")).to_be_focused()
