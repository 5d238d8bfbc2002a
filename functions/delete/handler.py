"""Delete a record of any collection, with what belongs to it."""

from toolroll.api.app import lambda_handler
from toolroll.api.collections import deleting, for_every_collection

handler = lambda_handler(for_every_collection(deleting))
