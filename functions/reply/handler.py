"""Answer and send for the chats that the reply queue names."""

from typing import Any

from aws_lambda_powertools.utilities.batch import SqsFifoPartialProcessor, process_partial_response

from toolroll.channels.worker import work


def handler(event: dict[str, Any], _context: object) -> object:
    processor = SqsFifoPartialProcessor()
    processor.raise_on_entire_batch_failure = False  # Waiting for a lease or a webhook is not a crash.
    return process_partial_response(event, work, processor)
