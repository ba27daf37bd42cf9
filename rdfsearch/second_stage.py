"""What is stored of a GRU that goes live. Importing this imports torch."""

from dataclasses import dataclass

from rdfsearch.transfer.finetuning import Reranker


@dataclass
class SecondStage:
    reranker: Reranker
    weight: float  # of its log odds, beside the first stage's log probability
    candidates: int  # how many it re-ranked when it was compared
