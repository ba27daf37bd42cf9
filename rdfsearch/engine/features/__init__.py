"""From a graph to the entity × feature matrix. A facet is a predicate, or a path of them, that can be asked about."""
