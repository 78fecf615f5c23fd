"""Questions that a model writes: what it is asked for, and how its reply becomes questions."""

from qa_generation.written.briefs import Brief, Subject, briefs_for, request_for
from qa_generation.written.candidates import Candidate, candidate_of
from qa_generation.written.drafts import Claim, Draft, read_reply
from qa_generation.written.writing import write

__all__ = [
    "Brief",
    "Candidate",
    "Claim",
    "Draft",
    "Subject",
    "briefs_for",
    "candidate_of",
    "read_reply",
    "request_for",
    "write",
]
