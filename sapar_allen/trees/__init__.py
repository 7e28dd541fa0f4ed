"""The `Tree`: brackets in and out, cleaning, and what may be known of one in part."""
