"""Questions to trees, wherever they come from: searches, measures and pictures."""
