"""Make the words' vectors again, as is needed after a change to the list or to the model's revision."""

import numpy as np

from kxsite.engine import encoders
from mediaretrieval.engine.vocabulary.labels import VECTORS, prompt, read_labels

encoder = encoders.pictures(in_job=True)
words = [label.word for label in read_labels()]
vectors = encoder.texts([prompt(word) for word in words])
np.savez_compressed(VECTORS, vectors=vectors.astype(np.float16), words=words, model=encoder.name)
