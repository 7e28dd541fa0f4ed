"""AllenNLP's door to the engine, and the engine's back end for torch models."""
