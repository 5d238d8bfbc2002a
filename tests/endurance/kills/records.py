"""Agents that have files to read, edits and uploads."""

from tests.endurance.kills.model import new_tag
from tests.endurance.kills.work import Work


class Records(Work):
    pause = 0.3

    def __init__(self, world):
        super().__init__(world)
        self.sheet = self.api.upload("stock.csv", "item,units\nMug,1\n")
        self.contact = self.api.create("contacts")["id"]
        self.agents, self.notes, self.files = [], [], {}

    def steps(self):
        return [self.create, self.edit, self.upload]

    def create(self):
        tools = [{"type": "table", "name": "stock", "file": self.sheet}]
        self.agents.append(self.api.create("agents", tools=tools)["id"])

    def edit(self):
        self.api.change("contacts", self.contact, notes=(tag := new_tag()))
        self.notes.append(tag)

    def upload(self):
        file = self.api.upload("note.txt", tag := new_tag())
        self.files[file] = tag

    def unsettled(self):
        return [agent for agent in self.api.all("agents") if agent["status"] != "ready"]

    def check_each_agent_was_made_once(self):
        assert sorted(agent["id"] for agent in self.api.all("agents")) == sorted(self.agents)

    def check_the_history_has_each_edit_once(self):
        edits = self.api.all(f"contacts/{self.contact}/history")[-2::-1]
        assert [change["to"] for entry in edits for change in entry["changes"]] == self.notes

    def check_each_upload_is_whole(self):
        assert {file: self.api.download(file).text for file in self.files} == self.files
