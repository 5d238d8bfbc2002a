"""Structured logs and metrics. They carry ids and outcomes, never what people or models wrote."""

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import MetricUnit, single_metric

logger = Logger(service="toolroll")


def count(name: str) -> None:
    with single_metric(name, MetricUnit.Count, 1, namespace="Toolroll"):
        pass
