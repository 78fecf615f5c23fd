"""Record types and the lake. Internal to chartmine."""
