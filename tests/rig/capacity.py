"""Counts the capacity units of each request that reaches the embedded table, by DynamoDB's rules.

A write costs a unit for each KB of the item as it was or as it becomes, whichever is larger. That is doubled
in a transaction, and due even if its condition fails. A consistent read costs a unit for each 4 KB: of each
item, or of a query's whole page. An item that is not there costs one.
"""

import json
import threading
import time
from base64 import b64decode
from typing import NamedTuple


class Use(NamedTuple):
    at: float
    operation: str
    pk: str
    sk: str | None  # None for a query
    written: int = 0
    read: int = 0
    grown: int = 0  # bytes of storage


def size_of(item):
    return sum(len(name.encode()) + _value_size(value) for name, value in (item or {}).items())


def _value_size(value):
    [(kind, content)] = value.items()
    match kind:
        case "S":
            return len(content.encode())
        case "N":
            return 1 + _units(len(content.lstrip("-").replace(".", "").strip("0")), 2)
        case "B":
            return len(b64decode(content))
        case "SS" | "NS" | "BS":
            return sum(_value_size({kind[0]: each}) for each in content)
        case "L":
            return 3 + sum(1 + _value_size(each) for each in content)
        case "M":
            return 3 + len(content) + size_of(content)
    return 1


def _units(size, each):
    return max(-(-size // each), 1)


def _stored_bytes(size):
    return size and size + 100  # DynamoDB's overhead for an item


def _keys(operation, request):
    match operation:
        case "TransactWriteItems":
            parts = [part for each in request["TransactItems"] for part in each.values()]
        case "BatchWriteItem":
            parts = [part for each in request["RequestItems"]["toolroll"] for part in each.values()]
        case "BatchGetItem":
            parts = [{"Key": key} for key in request["RequestItems"]["toolroll"]["Keys"]]
        case "Query" | "Scan":
            parts = []
        case _:
            parts = [request]
    return [(key["pk"]["S"], key["sk"]["S"]) for key in (each.get("Key") or each["Item"] for each in parts)]


class Capacity:
    """While it is open, `uses` gets an entry for each item of each request."""

    def __init__(self, aws):
        self.uses, self._table, self._lock = [], aws.dynamodb, threading.Lock()

    def __enter__(self):
        self._handle, self._table.handle = self._table.handle, self._count
        return self

    def __exit__(self, *_):
        del self._table.handle

    def total(self, what):
        return sum(getattr(use, what) for use in self.uses)

    def _count(self, headers, body):
        operation, request = headers["x-amz-target"].rpartition(".")[2], json.loads(body)
        keys = _keys(operation, request)
        with self._lock:
            at = time.monotonic()
            before = [size_of(self._table._item(*key)) for key in keys]
            reply = self._handle(headers, body)
            after = [size_of(self._table._item(*key)) for key in keys]
            if operation in ("Query", "Scan"):
                pk = request.get("ExpressionAttributeValues", {}).get(":pk", {}).get("S", "")
                page = sum(map(size_of, json.loads(reply.body).get("Items", [])))
                self.uses.append(Use(at, operation, pk, None, read=_units(page, 4096)))
            for key, old, new in zip(keys, before, after, strict=True):
                if "Get" in operation:
                    self.uses.append(Use(at, operation, *key, read=_units(old, 4096)))
                else:
                    written = _units(max(old, new), 1024) * (2 if operation.startswith("Transact") else 1)
                    grown = _stored_bytes(new) - _stored_bytes(old)
                    self.uses.append(Use(at, operation, *key, written=written, grown=grown))
        return reply
