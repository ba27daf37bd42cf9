"""Inputs of any size, grown from real data, and searches that suit them."""

import csv
import gzip
import html
import json
import random
import re
import shutil
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from PIL import Image

TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
SEARCHES = 60
OWN_SENTENCES, STRAY_SENTENCES = 10, 2  # of a page
FILES_A_FOLDER = 1000


def write_graph(source: Path, copies: int, target: Path) -> None:
    """Each copy has nodes and labels of its own, so terms and words grow too. Predicates and classes are shared."""
    with gzip.open(target, "wt", encoding="utf-8", compresslevel=1) as file:
        for mark in ["", *(f"x{chr(ord('a') + copy)}" for copy in range(copies - 1))]:
            for subject, predicate, value in _statements(source):
                renamed = value if predicate == TYPE else _renamed(value, mark)
                file.write(f"{_renamed(subject, mark)} {predicate} {renamed} .\n")


def _statements(source: Path) -> Iterator[list[str]]:
    with gzip.open(source, "rt", encoding="utf-8") as file:
        yield from (line.removesuffix(" .\n").split(" ", 2) for line in file)


def _renamed(term: str, mark: str) -> str:
    if term.startswith("<"):
        return f"{term[:-1]}{mark}>"
    text, quote, language = term.rpartition('"@')
    return f"{text}{mark}{quote}{language}" if quote else term


def write_table(source: Path, count: int, target: Path) -> None:
    rows = _shuffled(source)[:count]
    with target.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)


def table_queries(source: Path) -> list[str]:
    """Parts of names, and sentences with a group and a measurement, in turn."""
    rows = [row for row in _shuffled(source) if row["common_name"] and row["adult_body_mass_g"]][:SEARCHES]
    return [
        f"{row['Order']} of about {row['adult_body_mass_g']} g" if at % 2 else row["common_name"].split()[-1]
        for at, row in enumerate(rows)
    ]


def write_photos(source: Path, count: int, folder: Path) -> None:
    """The last photos of the folder. The first are left to search with."""
    for number, photo in enumerate(sorted(source.iterdir())[-count:]):
        shutil.copyfile(photo, _place(folder, number, "jpg"))


def write_images(annotations: Path, count: int, folder: Path) -> None:
    """Tiny pictures that all differ, and a sheet that gives them real descriptions and tags."""
    chance = random.Random(0)
    folder.mkdir()
    with (folder / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["file", "description", "tags"])
        for number, row in enumerate(islice(cycle(_shuffled(annotations)), count)):
            path = _place(folder, number, "jpg")
            Image.frombytes("RGB", (4, 3), chance.randbytes(36)).resize((64, 48)).save(path)
            sheet.writerow([path.name, row["description"], row["tags"]])


def image_queries(annotations: Path) -> list[str]:
    """Tags and whole descriptions in turn."""
    rows = _shuffled(annotations)[:SEARCHES]
    return [row["description"] if at % 2 else row["tags"].partition(";")[0] for at, row in enumerate(rows)]


def _shuffled(table: Path) -> list[dict[str, str]]:
    with gzip.open(table, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    random.Random(0).shuffle(rows)
    return rows


def write_pages(sources: list[Path], count: int, folder: Path) -> None:
    """Each page has sentences of one text and a few of another, between a menu and a footer."""
    chance, texts = random.Random(0), []
    for source in sources:
        with gzip.open(source, "rt", encoding="utf-8") as file:
            texts += [text for text in map(json.loads, file) if text["text"]]
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "News", "Topics", "About", "Contact"))
    for number, text in enumerate(islice(cycle(texts), count)):
        sentences = _sentences(text, OWN_SENTENCES, chance) + _sentences(chance.choice(texts), STRAY_SENTENCES, chance)
        body = "".join(f"<p>{html.escape(' '.join(sentences[at : at + 3]))}</p>" for at in range(0, len(sentences), 3))
        title = html.escape(f"{text['title']} ({number})")
        _place(folder, number, "html").write_text(
            f'<!doctype html><meta charset="utf-8"><title>{title}</title><nav><ul>{menu}</ul></nav>'
            f"<article><h1>{title}</h1>{body}</article><footer>All rights reserved.</footer>",
            encoding="utf-8",
        )


def _sentences(text: dict[str, Any], most: int, chance: random.Random) -> list[str]:
    sentences = re.split(r"(?<=\.)\s+", text["text"])
    return [sentences[at] for at in sorted(chance.sample(range(len(sentences)), min(most, len(sentences))))]


def _place(folder: Path, number: int, extension: str) -> Path:
    path = folder / str(number // FILES_A_FOLDER) / f"{number}.{extension}"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def queries(table: Path, column: str = "text") -> list[str]:
    with table.open(encoding="utf-8", newline="") as file:
        return [row[column] for row in csv.DictReader(file)][:SEARCHES]
