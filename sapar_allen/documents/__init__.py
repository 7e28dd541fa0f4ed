"""From a document, as people save it, to its prose. Libraries do the reading."""
