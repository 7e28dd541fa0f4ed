"""Comparisons, tables, plots and drawings."""
