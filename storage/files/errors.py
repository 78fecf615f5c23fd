class LakeError(Exception):
    """The lake cannot be opened, read or written. The message says what to do."""
