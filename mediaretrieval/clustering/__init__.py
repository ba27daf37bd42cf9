"""Groups a library's images (SANB) and pages (SEB) by their subjects, and names the groups."""

from mediaretrieval.clustering.clusters import Group, cluster, join
from mediaretrieval.clustering.identity import Previous
from mediaretrieval.clustering.items import Items

__all__ = ["Group", "Items", "Previous", "cluster", "join"]
