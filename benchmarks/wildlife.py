"""How often KX finds a species of BBC Wildlife Finder from unreliable traits, and by its key. Prints Markdown tables.

Usage: python benchmarks/wildlife.py PATH, a checkout or a zip of https://github.com/rdmpage/bbc-wildlife
The truth is read from the files here. KX is reached only by its commands and over HTTP, without pretrained models.
"""

import argparse
import math
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin
from zipfile import ZipFile, is_zipfile

import httpx
import numpy as np
from lxml import etree
from scaling.product import Site

BASE, ONTOLOGY = "http://www.bbc.co.uk/", "http://purl.org/ontology/wo/"
RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
OBSERVABLE = {ONTOLOGY + name for name in ("adaptation", "livesIn", "growsIn", "ecozone")}
QUESTIONS_SCORED, WRONG_SHARE = (10, 20), 0.05
DEPTH = 10
K1, B = 1.2, 0.75  # BM25's usual values


@dataclass(frozen=True)
class Wildlife:
    traits: dict[str, set[str]]  # by the species' IRI
    features: dict[str, dict[str, str]]  # each trait as the API takes it

    @cached_property
    def frequency(self) -> Counter[str]:
        return Counter(trait for traits in self.traits.values() for trait in traits)


@dataclass(frozen=True)
class Description:
    species: str
    traits: list[str]


def rdf_files(path: Path) -> Iterator[tuple[str, bytes]]:
    if is_zipfile(path):
        with ZipFile(path) as archive:
            yield from ((name, archive.read(name)) for name in sorted(archive.namelist()) if name.endswith(".rdf"))
    else:
        yield from ((str(file.relative_to(path)), file.read_bytes()) for file in sorted(path.rglob("*.rdf")))


def trait_of(iri: str) -> str:
    """The files link to one habitat by two predicates, and spell its fragment in two ways."""
    return unquote(iri.partition("#")[0])


def read_wildlife(files: dict[str, bytes]) -> Wildlife:
    traits, features, named = defaultdict(set), {}, set()
    parser = etree.XMLParser(recover=True, resolve_entities=False)  # a few files are not well-formed
    for content in files.values():
        if not content.strip() or (root := etree.fromstring(content, parser)) is None:
            continue
        for link in root.iterfind(f".//{{{ONTOLOGY}}}Species/{{{ONTOLOGY}}}*"):
            species = unquote(urljoin(BASE, link.getparent().get(f"{RDF}about")))
            predicate, value = ONTOLOGY + etree.QName(link).localname, urljoin(BASE, link.get(f"{RDF}resource", ""))
            if predicate == f"{ONTOLOGY}name":  # only a species' own file gives one, so stubs have none
                named.add(species)
            elif predicate in OBSERVABLE:
                traits[species].add(trait_of(value))
                features.setdefault(trait_of(value), {"predicate": predicate, "value": value})
    return Wildlife({species: traits[species] for species in sorted(named)}, features)


def describe(wildlife: Wildlife, chance: random.Random, with_mistakes: bool) -> Description:
    """Three to seven true traits. Mistakes are one or two more, as often as other species have them."""
    species = chance.choice(list(wildlife.traits))
    true = sorted(wildlife.traits[species])
    said = chance.sample(true, min(chance.randint(3, 7), len(true)))
    if with_mistakes:
        for _ in range(chance.randint(1, 2)):
            false = sorted(wildlife.frequency.keys() - {*true, *said})
            said += chance.choices(false, [wildlife.frequency[trait] for trait in false])
    chance.shuffle(said)
    return Description(species, said)


def search(client: httpx.Client, **query: Any) -> dict[str, Any]:
    reply = client.post("search", json=query).raise_for_status().json()
    if reply["unrecognised"]:
        raise ValueError(f"KX does not know {query['features'][reply['unrecognised'][0]]}")
    return reply


def ranks_by_score(scores: dict[str, float], species: str) -> range:
    """The places that the species shares with its equals. It has none without a score."""
    if not (own := scores[species]):
        return range(0)
    above = sum(score > own for score in scores.values())
    return range(above + 1, above + 1 + sum(score == own for score in scores.values()))


def exact_query(wildlife: Wildlife, said: list[str]) -> dict[str, float]:
    return {species: float(traits.issuperset(said)) for species, traits in wildlife.traits.items()}


def bm25(wildlife: Wildlife, said: list[str]) -> dict[str, float]:
    count, frequency = len(wildlife.traits), wildlife.frequency
    idf = {trait: math.log(1 + (count - frequency[trait] + 0.5) / (frequency[trait] + 0.5)) for trait in said}
    mean_length = frequency.total() / count
    return {
        species: sum(idf[trait] for trait in said if trait in traits)
        / (1 + K1 * (1 - B + B * len(traits) / mean_length))
        for species, traits in wildlife.traits.items()
    }


def rank_measures(ranks: list[range]) -> list[str]:
    """First, in the first five, and MRR. Equals count as in random order."""
    worths = (lambda rank: rank == 1, lambda rank: rank <= 5, lambda rank: (rank <= DEPTH) / rank)
    means = (np.mean([np.mean([worth(rank) for rank in places] or [0]) for places in ranks]) for worth in worths)
    return [f"{mean:.3f}" for mean in means]


def calibration_error(probabilities: np.ndarray, is_right: np.ndarray) -> float:
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - is_right)).sum() / len(bins))


def compare_descriptions(client: httpx.Client, wildlife: Wildlife, count: int, chance: random.Random) -> None:
    descriptions = [describe(wildlife, chance, with_mistakes=bool(at % 2)) for at in range(count)]
    print(f"\n| {count:,} descriptions | First | In the first five | MRR | Calibration error |\n|---|---|---|---|---|")
    for name, model in (("KX", ""), ("KX's best network alone", "neural")):
        ranks, probabilities = [], []
        for description in descriptions:
            features = [wildlife.features[trait] for trait in description.traits]
            reply = search(client, features=features, model=model, limit=DEPTH)
            found = [unquote(result["iri"]) for result in reply["results"]]
            rank = found.index(description.species) + 1 if description.species in found else DEPTH + 1
            ranks.append(range(rank, rank + 1))
            probabilities.append(reply["results"][0]["probability"])
        error = calibration_error(np.array(probabilities), np.array([1 in places for places in ranks]))
        print_row(f"{name} (`{reply['model']}`)", *rank_measures(ranks), f"{error:.3f}")
    for name, peer in (("BM25 over the traits", bm25), ("an exact query", exact_query)):
        ranks = [ranks_by_score(peer(wildlife, each.traits), each.species) for each in descriptions]
        print_row(name, *rank_measures(ranks), "")


def play_kx(client: httpx.Client, wildlife: Wildlife, species: str, slips: list[bool], skip: list[str]) -> list[float]:
    """Whether the species leads after each reply."""
    replies, leads = [], []
    reply = search(client, skip=skip, limit=1)
    for is_slip in slips:
        if question := reply["next_question"]:
            is_true = trait_of(question["value"]) in wildlife.traits[species]
            replies.append({"id": question["id"], "absent": is_true == is_slip, "asked": True})
            reply = search(client, features=replies, skip=skip, limit=1)
        leads.append(float(unquote(reply["results"][0]["iri"]) == species))
    return leads


def play_elimination(wildlife: Wildlife, species: str, slips: list[bool]) -> list[float]:
    """A key that asks what halves its candidates, drops those that contradict the reply, and guesses among the rest."""
    left, leads = list(wildlife.traits), []
    for is_slip in slips:
        counts = Counter(trait for candidate in left for trait in wildlife.traits[candidate])
        if splits := [(abs(2 * count - len(left)), trait) for trait, count in counts.items() if count < len(left)]:
            _, asked = min(splits)
            is_yes = (asked in wildlife.traits[species]) != is_slip
            left = [candidate for candidate in left if (asked in wildlife.traits[candidate]) == is_yes]
        leads.append((species in left) / len(left))
    return leads


def compare_keys(client: httpx.Client, wildlife: Wildlife, chance: random.Random) -> None:
    """One game for each species. Both keys get their wrong replies at the same turns."""
    facets = client.get("facets").raise_for_status().json()
    skip = [facet["id"] for facet in facets if OBSERVABLE.isdisjoint(facet["predicates"])]
    games = {name: [chance.random() < WRONG_SHARE for _ in range(max(QUESTIONS_SCORED))] for name in wildlife.traits}
    keys = {
        "KX": [play_kx(client, wildlife, species, slips, skip) for species, slips in games.items()],
        "strict elimination": [play_elimination(wildlife, species, slips) for species, slips in games.items()],
    }
    print()
    print_row(f"{len(games):,} games", *(f"First after {count} questions" for count in QUESTIONS_SCORED))
    print("|---" * (1 + len(QUESTIONS_SCORED)) + "|")
    for name, leads in keys.items():
        print_row(name, *(f"{np.mean(leads, axis=0)[count - 1]:.3f}" for count in QUESTIONS_SCORED))


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--descriptions", type=int, default=1500, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    options = parser.parse_args()
    files = dict(rdf_files(options.path))
    wildlife = read_wildlife(files)
    if not wildlife.traits:
        parser.error(f"{options.path} holds no RDF files of species")
    print(f"{len(files):,} files, {len(wildlife.traits):,} species, {len(wildlife.frequency):,} traits")
    with tempfile.TemporaryDirectory() as work:
        data, upload = Path(work, "data"), Path(work, "wildlife.zip")
        with ZipFile(upload, "w") as archive:  # without whatever else a checkout holds
            for name, content in files.items():
                archive.writestr(name, content)
        site = Site(data)
        site.command("import_rdf", "wildlife", upload, "--base", BASE, "--public")
        with site.serving() as server:
            api = f"{server.address}/api/datasets/wildlife/"
            with httpx.Client(base_url=api, timeout=60, trust_env=False) as client:
                compare_descriptions(client, wildlife, options.descriptions, random.Random(options.seed))
                compare_keys(client, wildlife, random.Random(options.seed))


if __name__ == "__main__":
    main()
