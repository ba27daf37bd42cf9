"""What the default network earns by training: its MRR at a learning rate of 0, and as it is shipped.

Usage: python benchmarks/training.py FILE, an RDF file or a table. It needs no site.
"""

import sys
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from rdfsearch.engine.classifiers.networks.bpxnc import BPXNC
from rdfsearch.engine.classifiers.trainer import Trainer
from rdfsearch.engine.graph.tensor import Graph
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.parsers.document import DEFAULT_BASE, read


def main(path: Path) -> None:
    index = DatasetIndex.of(Graph.of([read(path.name, path.read_bytes(), DEFAULT_BASE)]))
    trainer, preset = Trainer(index.features, index.model, seed=0), BPXNC.search
    with patch.object(BPXNC, "search", lambda *sizes: preset(*sizes).set_params(rate=0)):
        start = trainer.network("bpxnc", lambda *_: None)
    began = time.process_time()
    trained = trainer.network("bpxnc", lambda *_: None)
    print(f"Trained in {time.process_time() - began:.1f} s of CPU.")
    # Clues that the network has no input for are left out, because the noisy-channel model would weigh them.
    unseen = trainer.for_comparing.only(trained.layout.covers)
    for name, model in (("At a rate of 0", start), ("Trained", trained), ("The noisy-channel model", index.model)):
        print(f"{name}: MRR {np.mean(1 / unseen.ranks(model)):.3f} on {len(unseen.entities)} descriptions")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
