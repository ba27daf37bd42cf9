"""Libraries made of rows alone, for tests of editing that need no files and no build."""

from uuid import uuid4

from mediaretrieval.models import Item, Library


def library_of(*tag_lists, **values):
    library = Library.objects.create(slug=uuid4().hex, title="Farm")
    Item.objects.bulk_create(
        Item(library=library, name=f"{number}.jpg", digest=uuid4().hex, tags=tags, **values)
        for number, tags in enumerate(tag_lists)
    )
    return library


def column(library, field):
    return list(library.items.values_list(field, flat=True))


def named(library, *numbers):
    return library.items.filter(name__in=[f"{number}.jpg" for number in numbers])


def cluster_of(library, name, *numbers):
    members = named(library, *numbers)
    cluster = library.clusters.create(machine_name=name, cover=members.first())
    members.update(cluster=cluster)
    return cluster
