class UsageError(Exception):
    """A path, flag or setting is wrong. The message is one line that says which."""
