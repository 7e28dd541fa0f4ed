"""What a run could not do. It goes on with the rest, and ends in an error that counts them."""

import logging

from sapar_allen.errors import IncompleteError

logger = logging.getLogger(__name__)


class Failures:
    def __init__(self) -> None:
        self.count = 0

    def add(self, message: str) -> None:
        logger.error("%s", message)
        self.count += 1

    def raise_if_any(self) -> None:
        if self.count:
            raise IncompleteError(f"records or files that failed: {self.count}. The rest are done")
