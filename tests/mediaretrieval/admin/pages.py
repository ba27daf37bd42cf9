"""Using the admin's forms as a browser would: with the fields that the page really holds."""

import re

import lxml.html

ADMIN = "/admin/mediaretrieval/"


class Form:
    def __init__(self, client, response):
        self.client = client
        self.url = f"{response.request['PATH_INFO']}?{response.request.get('QUERY_STRING', '')}"
        self.page = lxml.html.fromstring(response.text)
        self.text = " ".join(self.page.get_element_by_id("content-start").text_content().split())

    @classmethod
    def at(cls, client, path):
        return cls(client, client.get(ADMIN + path, follow=True))

    def submit(self, **typed):
        """A double underscore in a name stands for a hyphen, and None clears a tick."""
        (form,) = self.page.xpath("//main//form[@method='post']")
        for field in form.xpath(".//input[not(@value)][@type='hidden' or @type='text']"):
            field.value = ""  # a browser sends these, and lxml would not
        data = {}
        for name, value in form.form_values():
            data.setdefault(name, []).append(re.sub("\r?\n", "\r\n", value))
        data |= {name.replace("__", "-"): value for name, value in typed.items()}
        sent = {name: value for name, value in data.items() if value is not None}
        return Form(self.client, self.client.post(self.url, sent, follow=True))

    def save(self, **typed):
        return self.submit(_save="Save", **typed)

    def act(self, action, rows, **more):
        return self.submit(action=action, index=0, _selected_action=[row.pk for row in rows], **more)

    def press(self, label):
        (button,) = self.page.xpath("//button[@aria-label=$label]", label=label)
        return self.submit(row_action=button.get("value"))

    @property
    def names(self):
        return self.page.xpath("//span[@class='item-name']/text()")
