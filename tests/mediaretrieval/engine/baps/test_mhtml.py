from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest

from mediaretrieval.engine.baps import is_html, segment

PAGE = "<title>Marée</title><p>La marée haute est à midi, " + "et la basse à six heures, " * 9 + "dit-on.</p>"


def single_file(charset, subtype="html"):
    message = MIMEMultipart("related")
    page = MIMEText(PAGE, subtype, charset)
    page["Content-Location"] = "https://harbour.test/tides"
    for part in (page, MIMEText("<p>Buy a boat</p>", subtype), MIMEText("p { color: red }", "css")):
        message.attach(part)
    return message.as_bytes()


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"], ids=["base64", "quoted-printable"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_single_file_reads_as_the_page_in_it(charset, line_end):
    data = single_file(charset).replace(b"\n", line_end)
    page = segment(data)
    assert is_html(data)
    assert (page.title, page.text, page.address) == ("Marée", segment(PAGE.encode()).text, "https://harbour.test/tides")


def test_a_single_file_without_a_page_has_no_content():
    assert "no text" in segment(single_file("utf-8", "plain")).problem
