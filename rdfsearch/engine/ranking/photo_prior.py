"""Zero-shot classification of a photo among the entities, as a prior that clues then refine."""

import base64
import binascii
from dataclasses import dataclass

import numpy as np
import scipy  # its parts load on first use, which a small change may never come to

from kxsite.engine.arrays import best
from kxsite.engine.encoders.siglip import COSINE_LOG_ODDS
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.ranking.open_set import OPEN_SET_PRIOR

OPEN_SET_COSINE = 0.075  # a name that is no nearer to the photo than this is as likely wrong as right
MAX_LOG_ODDS_GAP = 12.0  # below the leader: a misleading photo lowers an entity and never removes it
UNRECOGNISED = 0.99  # the highest "none of these": which name is then the least unlike the photo is only noise
# The same two, for a photo beside an entity's own picture. Where there are such, a name's log odds below NAME_FLOOR
# are noise, as all are for things that the model has never heard of.
PICTURE_LOG_ODDS, OPEN_SET_PICTURE_COSINE, NAME_FLOOR = 20.0, 0.65, -4.0
REMEMBERED = 30
STEPS = 20  # to one unit of log odds, in a token
_NONE = np.empty(0, np.int32)
_ENTRY = np.dtype([("key", ">u4"), ("depth", "u1")])


@dataclass(frozen=True, eq=False)
class PhotoPrior:
    log_odds: np.ndarray  # zero for the leader
    none_of_these: float  # the probability that the photo shows none of the entities

    @classmethod
    def of(cls, cosines: np.ndarray, pictured: np.ndarray = _NONE, to_pictures: np.ndarray = _NONE) -> "PhotoPrior":
        """From the photo's cosines to each entity's name, and to some pictures of the `pictured` entities."""
        log_odds = COSINE_LOG_ODDS * (cosines - OPEN_SET_COSINE)
        recognised = log_odds.max()
        if len(pictured):
            nearest = np.full(len(cosines), -np.inf)
            np.maximum.at(nearest, pictured, PICTURE_LOG_ODDS * (to_pictures - OPEN_SET_PICTURE_COSINE))
            has_picture, recognised = nearest > -np.inf, max(recognised, nearest.max())
            # Likelihood ratios that average one, so that having pictures is in itself no advantage.
            usual = scipy.special.logsumexp([0, *nearest[has_picture]]) - np.log(1 + has_picture.sum())
            log_odds = np.logaddexp(log_odds, NAME_FLOOR) + np.where(has_picture, nearest - usual, 0)
        unlike = min(max(float(scipy.special.expit(-recognised)), OPEN_SET_PRIOR), UNRECOGNISED)
        return cls(np.logaddexp(log_odds - log_odds.max(), -MAX_LOG_ODDS_GAP).astype(np.float32), unlike)

    @property
    def is_unrecognised(self) -> bool:
        return self.none_of_these >= UNRECOGNISED

    def token(self, index: DatasetIndex) -> str:
        """The leaders and their odds, short enough for a URL and valid in later builds. The photo is not in it."""
        leaders = best(self.log_odds, REMEMBERED)
        others = np.delete(self.log_odds, leaders)
        rest = scipy.special.logsumexp(others) - np.log(len(others)) if len(others) else -MAX_LOG_ODDS_GAP
        entries = np.zeros(len(leaders), _ENTRY)
        entries["key"], entries["depth"] = _short_keys(index)[leaders], np.round(-STEPS * self.log_odds[leaders])
        head = bytes([round(100 * self.none_of_these), round(-STEPS * rest)])
        return base64.urlsafe_b64encode(head + entries.tobytes()).decode().rstrip("=")

    @classmethod
    def read(cls, index: DatasetIndex, token: str) -> "PhotoPrior | None":
        """None for a token that is damaged, or names no entity of this index."""
        try:
            none_of_these, rest, *_ = data = base64.urlsafe_b64decode(token + "==")
            entries = np.sort(np.frombuffer(data[2:], _ENTRY)[:REMEMBERED])
        except (binascii.Error, ValueError):
            return None
        keys = _short_keys(index)
        leaders = np.flatnonzero(np.isin(keys, entries["key"]))
        if not len(leaders) or not 0 < none_of_these < 100:
            return None
        depths = np.full(len(keys), rest, np.float32)
        depths[leaders] = entries["depth"][entries["key"].searchsorted(keys[leaders])]
        return cls(-depths / STEPS, none_of_these / 100)


def caption(index: DatasetIndex, entity: int) -> str:
    """An entity as a photo of it might be captioned on the web, which is what SigLIP learned from."""
    names = [index.entity_name(entity), *index.labels.other_names(index.graph, index.node(entity))[:1]]
    return f"a photo of a {', '.join(names)}.".lower()


def _short_keys(index: DatasetIndex) -> np.ndarray:
    return (index.graph.keys[index.scope.entities] >> np.uint64(32)).astype(np.uint32)
