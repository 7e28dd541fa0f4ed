"""The form of every comparison and analysis."""

from typing import Any

Table = list[dict[str, Any]]  # rows with the same keys
