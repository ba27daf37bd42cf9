"""Paper 2: a pre-trained network, frozen, under a GRU that says whether an entity's graph answers a query."""

FORMAT = 1  # raise it when the networks, their inputs or the fields of `Pretrained` or `Reranker` change
