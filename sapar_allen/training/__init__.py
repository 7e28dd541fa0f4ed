"""Parts for AllenNLP's trainer."""
