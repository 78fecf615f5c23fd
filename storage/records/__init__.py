"""The frozen, typed records that pass between stages."""
