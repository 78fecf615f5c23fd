"""One module for each provider. Each has a `connect`, and is imported only when a model of its own is asked."""
