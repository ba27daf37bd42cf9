"""A curator's use of the admin: every form is read from the page that shows it."""

from dataclasses import dataclass
from typing import Any

from bs4 import BeautifulSoup

from rdfsearch.services.builds import INDEX


def words(element):
    return " ".join(element.get_text(" ").split())


@dataclass
class Page:
    client: Any
    url: str
    soup: BeautifulSoup

    @classmethod
    def of(cls, client, response):
        assert response.status_code == 200
        return cls(client, response.wsgi_request.get_full_path(), BeautifulSoup(response.content, "lxml"))

    @property
    def rows(self):
        return [words(row) for row in self.soup.select("#content tbody tr")]

    @property
    def message(self):
        return words(self.soup.select_one(".messagelist"))

    def follow(self, name):
        link = self._named("a", name)
        href = link["href"]
        return Page.of(self.client, self.client.get(self.url.partition("?")[0] + href if href[0] == "?" else href))

    def press(self, button, ticking=(), **typed):
        pressed = self._named("button", button)
        form = pressed.find_parent("form")
        data = {pressed["name"]: [pressed.get("value", "")]}
        for field in form.select("input[type=hidden], input[type=text], input[checked]"):
            data.setdefault(field["name"], []).append(field.get("value", ""))
        for name in ticking:
            box = next(label.input for label in form.select("label:has(input)") if words(label) == name)
            data[box["name"]] = [*(data.get(box["name"], []) if box["type"] == "checkbox" else []), box["value"]]
        return Page.of(self.client, self.client.post(form.get("action") or self.url, data | typed, follow=True))

    def _named(self, tag, name):
        named = [(found.get("aria-label") or words(found), found) for found in self.soup.select(f"#content {tag}")]
        return next(found for label, found in sorted(named, key=lambda pair: len(pair[0])) if label.startswith(name))


@dataclass
class Pages:
    client: Any
    dataset: Any
    run_jobs: Any

    def open(self, path):
        return Page.of(self.client, self.client.get(f"/admin/rdfsearch/{path}", follow=True))

    def entity(self, name):
        return self.open(f"dataset/{self.dataset.pk}/entities/?q={name}").follow(name)

    def features(self):
        return self.open(f"dataset/{self.dataset.pk}/features/")

    def values(self, facet):
        row = next(label for label in self.features().soup.select("td label") if words(label) == facet)
        return self.open(f"dataset/{self.dataset.pk}/features/{row.input['value']}/")

    def act(self, facet, action, names, answer=None):
        """An action on some values of a facet or, with no facet, on some facets."""
        page = (self.values(facet) if facet else self.features()).press(action, names)
        if action == "Merge":
            return page.press(
                action, [next(words(x) for x in page.soup.select("#id_answer label") if answer in x.text)]
            )
        return page if answer is None else page.press(action, answer=answer)

    def undo(self, summary):
        return self.open("edit/").press(f"Undo: {summary}")

    def built(self):
        assert [job.error for job in self.run_jobs() if job.error] == []
        self.dataset.refresh_from_db()
        assert self.dataset.build_revision == self.dataset.revision
        return INDEX.load(self.dataset)

    def exact(self, **feature):
        """The names of the entities that have a feature, as the API tells it."""
        url = f"/api/datasets/{self.dataset.slug}/search"
        reply = self.client.post(url, {"features": [feature]}, content_type="application/json").json()
        return sorted(result["label"] for result in reply["results"] if result["matching"])
