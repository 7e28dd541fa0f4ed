"""Search trees with Tregex's pattern language. docs/guides/search.md describes it.

NLTK's `tgrep` has no head relations and another syntax, and needs a slow tree of objects.
"""
