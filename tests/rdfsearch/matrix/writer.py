"""A curator's use of the matrix, through the requests that its script makes."""

from tests.rdfsearch.versions.curator import Curator


class Writer(Curator):
    def contents(self, **query):
        return self.client.get(f"{self.dataset.matrix_url}contents/", query).json()

    def matrix(self):
        """Name → heading → text."""
        contents = self.contents()
        headings = {column["key"]: column["name"] for column in contents["columns"]}
        rows = (row["cells"] for row in contents["rows"])
        return {row["name"]: {headings[key]: row[key] for key in headings if key in row} for row in rows}

    def change(self, action, **given):
        body = {"action": action, **given}
        return self.client.post(f"{self.dataset.matrix_url}change/", body, content_type="application/json").json()

    def key_of(self, name):
        contents = self.contents()
        keys = {column["name"]: column["key"] for column in contents["columns"]} | {"Name": "name"}
        return (keys | {row["cells"]["name"]: row["key"] for row in contents["rows"]})[name]

    def paste(self, table):
        return self.change("table", lines=[line.split("|") for line in table.splitlines()])

    def type(self, entity, heading, text, **given):
        """Returns why it was refused, if it was. With no entity, it is typed in the blank row."""
        cell = {"column": self.key_of(heading), "text": text, **given}
        (row,) = self.change("cells", rows=[{"key": entity and self.key_of(entity), "cells": [cell]}])["rows"]
        assert all(refused["text"] == text for refused in row["refused"].values())
        return next((refused["problem"] for refused in row["refused"].values()), "")

    def undo_last(self):
        return self.change("undo", edit=self.dataset.edits.first().pk)

    def is_withheld(self):
        self.dataset.refresh_from_db()
        return self.dataset.build_holds_withdrawn_data

    def stays(self):
        """The matrix, which must be the same once the edits are built."""
        pending = self.matrix()
        self.built()
        assert self.matrix() == pending
        return pending
