"""List any of the five collections, a record's history, and a chat's messages."""

from toolroll.api.app import lambda_handler
from toolroll.api.collections import for_every_collection, history, listing, messages

handler = lambda_handler(for_every_collection(listing, history), messages())
