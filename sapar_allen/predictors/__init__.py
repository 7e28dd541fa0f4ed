"""From text and records to trees."""
