"""From a `Request` to a `Result`: the engine, and what its doors share."""
