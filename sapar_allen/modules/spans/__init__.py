"""A span's vector and its label scores, with the parts that span attention is made of."""
