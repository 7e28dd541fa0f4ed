"""Parse inputs of any size: in windows, resumably, here or on a cluster."""
