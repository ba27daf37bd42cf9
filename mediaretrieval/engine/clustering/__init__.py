"""Groups a library's images (SANB) and pages (SEB) by their subjects, and names the groups."""

from mediaretrieval.engine.clustering.clusters import FoundCluster, cluster, join
from mediaretrieval.engine.clustering.items import Items
from mediaretrieval.engine.clustering.stable_ids import Previous

__all__ = ["FoundCluster", "Items", "Previous", "cluster", "join"]
