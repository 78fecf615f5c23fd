class UsageError(Exception):
    """A path, flag or setting is wrong. The message is one line that says which."""


class CrawlError(Exception):
    """A service cannot be reached, or answers in a way that stops the crawl. The message is one line."""


class BadFile(Exception):
    """A table that the user gave cannot be taken. The message says where and why."""
