"""The peer: the same agent on Agno's AgentOS with SQLite. It runs in an environment of its own."""

import sys

import httpx2
import uvicorn
from agno.agent import Agent
from agno.db.sqlite import SqliteDb
from agno.models.openai import OpenAIResponses
from agno.os import AgentOS

port, shop, database = sys.argv[1:]
client = httpx2.Client(trust_env=False)


def order(id: str) -> str:
    """Look an order up."""
    return client.get(f"{shop}/orders/{id}").text


model = OpenAIResponses(id="gpt-6-luna", store=False)
agent = Agent(id="desk", model=model, tools=[order], db=SqliteDb(db_file=database), telemetry=False)
app = AgentOS(agents=[agent], telemetry=False).get_app()
uvicorn.run(app, host="127.0.0.1", port=int(port), log_level="warning")
