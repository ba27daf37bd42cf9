from playwright.sync_api import expect

from tests.browser.visitor import sign_in


def test_api_docs_and_admin_work_from_local_files_under_the_security_policy(page, site):
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append((message.text, message.location)))
    page.goto(f"{site.url}/admin/auth/user/1/change/")
    sign_in(page, site)
    expect(page.get_by_role("heading", name="Change user")).to_be_visible()

    response = page.goto(f"{site.url}/api/")

    expect(page.locator(".swagger-ui .title")).to_contain_text("KX")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert errors == []
