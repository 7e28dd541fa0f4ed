"""Doors to the engine from other people's programs."""
