"""Twin tests: charts drawn from a table of data, each with five edits whose effect on the answer is known."""
