"""Trees as pictures: SVG, HTML, LaTeX, PNG and PDF, and text for a terminal."""
