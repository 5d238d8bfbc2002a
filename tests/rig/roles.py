"""Watches every request that reaches the embedded AWS, and holds it against the roles in template.yaml."""

import json
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from urllib.parse import unquote, urlsplit

from toolroll.local import lambdas, template

USED = set()  # of (function, action)
_IN_TRANSACTION = {"Put": "PutItem", "Update": "UpdateItem", "Delete": "DeleteItem"}
_S3 = {"GET": "GetObject", "HEAD": "GetObject", "PUT": "PutObject", "DELETE": "DeleteObject"}


@dataclass(frozen=True)
class Trip:
    function: str | None
    needs: tuple  # of (IAM action, partition key or object key or parameter name)


@cache
def grants(function):
    """Each (action, pattern) that a function's role allows."""
    found = set()
    for policy in template.properties(function).get("Policies", []):
        document = template.properties(policy["Ref"])["PolicyDocument"] if "Ref" in policy else policy
        for statement in document["Statement"]:
            found |= {(action, pattern) for action in statement["Action"] for pattern in _patterns(statement)}
    return found


def unused():
    return sorted({(name, action) for name in template.functions() for action, _ in grants(name)} - USED)


def _patterns(statement):
    if keys := statement.get("Condition", {}).get("ForAllValues:StringLike"):
        return keys["dynamodb:LeadingKeys"]
    resources = statement["Resource"] if isinstance(statement["Resource"], list) else [statement["Resource"]]
    if statement["Action"][0].startswith(("ses:", "dynamodb:Scan")):
        return [""]
    return [resource.get("Fn::Sub", "").rpartition("}/")[2] for resource in resources]


def _needs(service, method, url, headers, body):
    operation = headers.get("x-amz-target", "").rpartition(".")[2]
    if service == "s3":
        key, query = unquote(urlsplit(url).path).removeprefix("/toolroll").lstrip("/"), urlsplit(url).query
        if query == "delete":
            keys = [part.partition("</Key>")[0] for part in body.decode().split("<Key>")[1:]]
            return [("s3:DeleteObject", each) for each in keys]
        if source := headers.get("x-amz-copy-source"):
            return [("s3:GetObject", unquote(source).partition("/")[2]), ("s3:PutObject", key)]
        return [(f"s3:{_S3[method]}" if key else "s3:ListBucket", key)]
    request = json.loads(body)
    if service in ("sfn", "sqs"):
        return [(f"{service.replace('sfn', 'states')}:{operation}", "")]
    if service == "sesv2":
        return [("ses:SendRawEmail", ""), ("ses:SendEmail", "")]
    if service == "ssm":
        return [(f"ssm:{operation}", request["Name"].rpartition("/")[2])]
    match operation:
        case "Scan":
            return [("dynamodb:Scan", "")]
        case "TransactWriteItems":
            writes = [each.popitem() for each in request["TransactItems"]]
            parts = [(_IN_TRANSACTION.get(kind, "ConditionCheckItem"), write) for kind, write in writes]
        case "BatchGetItem":
            parts = [(operation, {"Key": key}) for key in request["RequestItems"]["toolroll"]["Keys"]]
        case "BatchWriteItem":
            parts = [(operation, each.popitem()[1]) for each in request["RequestItems"]["toolroll"]]
        case "Query":
            parts = [(operation, {"Key": {"pk": request["ExpressionAttributeValues"][":pk"]}})]
        case _:
            parts = [(operation, request)]
    return [(f"dynamodb:{action}", (part.get("Key") or part["Item"])["pk"]["S"]) for action, part in parts]


class Watch:
    def __init__(self, aws):
        self.trips, self.denied, self.intercept = [], [], None
        dispatch = aws._dispatch

        def watched(*request):
            trip = Trip(lambdas.running.get(None), tuple(_needs(*request)))
            self.trips.append(trip)
            self._check(trip)
            reply = (self.intercept and self.intercept(trip)) or dispatch(*request)
            if request[0] == "s3" and reply.status == 404:  # Without this right, S3 says 403 instead.
                self._check(Trip(trip.function, (("s3:ListBucket", ""),)))
            return reply

        aws._dispatch = watched

    def _check(self, trip):
        for action, key in trip.needs if trip.function else ():
            USED.add((trip.function, action))
            if not any(action == a and fnmatchcase(key, pattern) for a, pattern in grants(trip.function)):
                self.denied.append(f"{trip.function} may not {action} on {key}")

    def reset(self):
        self.trips, self.denied, self.intercept = [], [], None
