"""All that makes AllenNLP run on current libraries. Nothing else asks for a version."""
