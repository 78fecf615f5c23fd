"""The review app: a JSON interface over the desk and the lake, and the pages that use it."""
