"""People check questions: the queue, their decisions, and what those come to."""
