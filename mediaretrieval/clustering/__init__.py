"""Groups a library's items by what is said of them and what they show (SANB), and names the groups."""

from mediaretrieval.clustering.clusters import Group, cluster, join
from mediaretrieval.clustering.identity import Previous
from mediaretrieval.clustering.items import Items

__all__ = ["Group", "Items", "Previous", "cluster", "join"]
