"""Questions and their keys. Internal to chartmine."""
