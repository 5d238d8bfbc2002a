"""Create a record in any collection."""

from toolroll.api.app import lambda_handler
from toolroll.api.collections import creating, for_every_collection

handler = lambda_handler(for_every_collection(creating))
