"""From the name of a model to a folder that runs: the hub, the cache, and packed archives."""
