"""`toolroll apply` of a project's folder that keeps changing. One that is cut is simply run again."""

import yaml

from tests.endurance.kills.model import new_tag, tags_in
from tests.endurance.kills.work import Work
from toolroll.cli.exits import Exit, Stop
from toolroll.cli.main import main

MOST = 4  # of each kind


class Applying(Work):
    pause = 0.5

    def __init__(self, world):
        super().__init__(world)
        self.folder, self.tags = world.server.data.with_name("project"), {}
        self._write("project.yaml", "timezone: Europe/Madrid\n")

    def steps(self):
        return [self.edit, self.apply, self.apply] if self.tags else [self.edit]

    def edit(self):
        name, tag = f"desk{self.chance.randrange(MOST)}", new_tag()
        tools = [
            {"type": "table", "name": "stock", "file": f"../files/{name}.csv"},
            {"type": "file_search", "knowledge": ["help"]},
        ]
        self._write(f"files/{name}.csv", f"item,units\n{tag},1\n")
        self._write(f"knowledge/help/{name}.md", f"Returns of {tag} are free.\n")
        self._write(f"agents/{name}.yaml", yaml.dump({"name": name, "instructions": tag, "tools": tools}))
        self._write(f"agents/{name}.checks.yaml", yaml.dump([{"name": name, "input": tag}]))
        self._write(f"plans/{name}.yaml", yaml.dump({"name": name, "channel": "email", "agent": name}))
        self.tags[name] = tag

    def apply(self):
        try:
            self._apply()
        except Stop as stop:
            if stop.exit_code != Exit.NO_CONNECTION or "is not answering" not in stop.message:
                raise
            self.done["cut"] += 1

    def _write(self, name, text):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def _apply(self):
        """In this process: a new one would seldom have started before the next kill."""
        self.world.server.is_up.wait()
        options = ["--url", self.world.server.url, "--key", self.api.key]
        assert not main(["apply", str(self.folder), *options], standalone_mode=False)

    def check_one_more_apply_leaves_one_record_of_each_file(self):
        self._apply()
        for kind in ("agents", "plans", "checks"):
            assert sorted(each["name"] for each in self.api.all(kind)) == sorted(self.tags)
        [base] = self.api.all("knowledge")
        assert base["documents"] == len(self.tags)
        for agent in self.api.all("agents"):
            tag = self.tags[agent["name"]]
            assert (agent["instructions"], agent["status"]) == (tag, "ready")
            assert tags_in(self.api.download(agent["tools"][0]["file"]).text) == [tag]
            assert tag in self.api.search(base["id"], tag)[0]["text"]
        assert sorted(
            file["name"] for file in self.api.all("files") if file["name"].endswith(".csv")
        ) == sorted(f"{name}.csv" for name in self.tags)
