"""Trees as SVG, as HTML and in a terminal."""
