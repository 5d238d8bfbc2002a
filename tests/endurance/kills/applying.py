"""`toolroll apply` of a project's folder that keeps changing. One that is cut is simply run again."""

import subprocess

import yaml

from tests.endurance.kills.model import new_tag, tags_in
from tests.endurance.kills.work import Work
from tests.rig.dev_server import TOOLROLL, clean_environment
from toolroll.cli.exits import Exit

MOST = 4  # of each kind


class Applying(Work):
    pause = 0.5

    def __init__(self, world):
        super().__init__(world)
        self.folder, self.tags = world.server.data.with_name("project"), {}
        self._write("project.yaml", "timezone: Europe/Madrid\n")

    def steps(self):
        return [self.edit_and_apply]

    def edit_and_apply(self):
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
        ended = self._apply()
        assert ended.returncode in (0, Exit.NO_CONNECTION), ended
        self.done["cut"] += bool(ended.returncode)

    def _write(self, name, text):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def _apply(self, *options):
        self.world.server.is_up.wait()
        environment = clean_environment(TOOLROLL_URL=self.world.server.url, TOOLROLL_API_KEY=self.api.key)
        command = [TOOLROLL, "apply", self.folder, *options]
        return subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True)

    def check_one_more_apply_leaves_one_record_of_each_file(self):
        assert (ended := self._apply()).returncode == 0, ended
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
