"""What a run could not do. It goes on with the rest, and ends in an error that counts them."""

import logging

from sapar_allen.errors import IncompleteError

logger = logging.getLogger(__name__)


class Failures:
    """Counts the records and files that failed, so that a run can finish before it raises."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, message: str) -> None:
        """Log a failure's message as an error now, and count it."""
        logger.error("%s", message)
        self.count += 1

    def raise_if_any(self) -> None:
        """End a run with an `IncompleteError` if anything in it failed."""
        if self.count:
            raise IncompleteError(f"records or files that failed: {self.count}. The rest are done")
