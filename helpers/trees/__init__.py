"""Trees and forests: ranks, split search, the grower, pruning, and the estimators on top."""
