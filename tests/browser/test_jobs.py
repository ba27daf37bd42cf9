from playwright.sync_api import expect

from tests.browser.visitor import sign_in
from tests.kxsite.jobs.conftest import drill  # noqa: F401


def test_curator_watches_cancels_and_retries_a_job(page, drill):  # noqa: F811
    drill.start().enqueue("drill.wait")
    page.goto(f"{drill.url}/jobs/")
    sign_in(page, drill)
    expect(page.locator(".job-running")).to_contain_text("Waiting for the word")
    page.evaluate("window.ended = 0; document.body.addEventListener('job-ended', () => window.ended++)")

    # A slow click, with a refresh of the panel between press and release.
    page.get_by_role("button", name="Cancel").hover()
    page.mouse.down()
    status = page.query_selector(".job .muted")
    status.wait_for_element_state("hidden")
    page.mouse.up()
    expect(page.locator(".job-cancelled")).to_be_visible()

    page.get_by_role("button", name="Retry").click()
    drill.started(attempt=2)
    drill.let_finish()
    expect(page.locator(".job-done")).to_be_visible()
    assert page.evaluate("window.ended") == 2
