"""Review batches as files: written for a reviewer, and taken back."""

from chartmine.review.files.pulling import Target, Written, pull, write_again
from chartmine.review.files.pushing import Pushed, push

__all__ = ["Pushed", "Target", "Written", "pull", "push", "write_again"]
