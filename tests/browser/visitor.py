"""Someone who signs in, or walks the key."""

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 640}


def sign_in(page, site):
    """As the site's curator, on the form that the page is showing."""
    page.get_by_label("Username").fill(site.username)
    page.get_by_label("Password").fill(site.password)
    page.get_by_role("button", name="Sign in").click()


def answer(page, truths, number=""):
    """Replies to one question: ticks the values that are among the truths, or types the number. Returns its words."""
    key, steps = page.get_by_role("region", name="Next question"), page.locator(".trail li")
    asked, before = key.get_by_role("heading").inner_text(), steps.count()
    choices = key.locator(".choice")
    fitting = [at for at, name in enumerate(choices.locator("b").all_inner_texts()) if name.lower() in truths]
    if key.get_by_role("link", name="Yes", exact=True).count():
        is_true = bool(fitting) or asked.lower().rstrip("?") in truths
        key.get_by_role("link", name="Yes" if is_true else "No", exact=True).click()
    elif key.get_by_role("textbox").count() and number:
        key.get_by_role("textbox").fill(number)
        key.get_by_role("textbox").press("Enter")
    else:
        for at in fitting:
            choices.nth(at).click()
        key.get_by_text("Next" if fitting else "Not sure", exact=True).click()
    expect(steps).to_have_count(before + 1)
    return asked
