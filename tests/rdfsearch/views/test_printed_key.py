from bs4 import BeautifulSoup


def test_the_page_numbers_its_leads_and_follows_the_selection(client, dataset, monkeypatch):
    def page(**query):
        return BeautifulSoup(client.get("/datasets/birds/printable-key", query).text, "lxml")

    assert {link.text for link in page().select(".taxa a")} >= {"Grey heron", "Kingfisher", "Wren", "Tawny owl"}
    assert "Too little is recorded of these: Dodo." in page().text
    assert [lead.text for lead in page().select(".couplet-lead > b")][:3] == ["1a", "1b", "2a"]
    assert {link.text for link in page(q="brown").select(".taxa a")} == {"Wren", "Tawny owl", "Bittern"}
    assert "at least two" in page(q="blue").text
    monkeypatch.setattr("rdfsearch.views.printed_key.MAX_TAXA", 3)
    assert "Narrow the selection" in page().text and page(q="brown").select(".couplet")
