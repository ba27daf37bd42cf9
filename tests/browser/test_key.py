import re

from playwright.sync_api import expect

from rdfsearch.services.maintenance import DEMO

# The jaguar's record in the sample data, with the broader values that it implies.
MASS = 75
JAGUAR = {
    "Class": {"Mammal", "Vertebrate"},
    "Active": {"Day", "Night"},
    "Habitat": {"Rainforest", "Wetland", "Savannah", "Forest", "Grassland", "Fresh water"},
    "Region": {"South America", "Central America", "North America", "Americas"},
    "Diet": {"Mammals", "Reptiles", "Fish", "Meat"},
    "Colour": {"Yellow", "Black"},
    "Markings": {"Rosettes", "Spots"},
}


def is_true(question):
    topic, value = question.removesuffix("?").split(": ")
    return float(value.removeprefix("Under ")) > MASS if topic.startswith("Body mass") else value in JAGUAR[topic]


def test_the_key_finds_the_jaguar_despite_a_wrong_answer(site, page):
    assert site.run("import_rdf", "animals", DEMO, "--public").returncode == 0
    page.goto(f"{site.url}/datasets/animals/")
    question = page.get_by_role("region", name="Next question")
    for number in range(14):
        reply = is_true(question.get_by_role("heading").inner_text()) != (number == 1)
        question.get_by_role("link", name="Yes" if reply else "No", exact=True).press("Enter")
        expect(page.locator(".chip")).to_have_count(number + 1)
    expect(question.locator(":focus")).to_have_count(1)

    first = page.locator(".result").first
    expect(first.get_by_role("heading")).to_contain_text("Jaguar")
    wrong = first.locator(".conflicting").inner_text().removeprefix("Conflicts:").strip()
    expect(page.locator(".chip").nth(1)).to_contain_text(wrong)
    expect(page.locator("#mistake")).to_contain_text(f"“{wrong}” is probably the mistake. Without it: Jaguar")
    page.get_by_role("link", name="Leave it out").click()
    expect(first.locator(".conflicting")).to_have_count(0)

    page.get_by_text("Ask why not").click()
    page.get_by_role("textbox", name="Why not").fill("leopard")
    page.get_by_role("button", name="Why not?").click()
    expect(page.locator("#why-not")).to_contain_text(re.compile(r"Leopard comes \d+"))

    for box in page.get_by_role("checkbox").all()[:2]:
        box.check()
    page.get_by_role("button", name="Compare side by side").click()
    expect(page.get_by_role("table")).to_contain_text("Jaguar")
