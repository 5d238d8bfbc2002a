"""Knowledge bases: files that come, change and go, and a site that changes and is read again."""

from tests.endurance.kills.model import new_tag, tags_in
from tests.endurance.kills.work import Work
from tests.rig.client import ok
from tests.rig.site import Site

BASES, PAGES = 3, 8


class Knowledge(Work):
    pause = 0.5

    def __init__(self, world):
        super().__init__(world)
        self.site, self.pages, self.gone = Site(world.help_site), {}, []
        self.site.page("/help/", "Help", "All our help.", *(f"/help/{n}" for n in range(PAGES)))
        for number in range(PAGES):
            self._write_page(number)
        self.site_base = self.api.create("knowledge", url=f"{self.site.url}/help/")["id"]
        self.files = {self.api.create("knowledge")["id"]: {} for _ in range(BASES)}

    def steps(self):
        return [self.add, self.add, self.replace, self.delete, self.publish, self.search]

    def add(self):
        base, tag = self.chance.choice([*self.files]), new_tag()
        self.files[base][self.api.upload(f"{tag}.md", self._text(tag), knowledge=base)] = tag

    def replace(self):
        if files := self.chance.choice([*self.files.values()]):
            file, tag = self.chance.choice([*files]), new_tag()
            self.api.upload(f"{tag}.md", self._text(tag), replacing=file)
            self.gone.append(files[file])
            files[file] = tag

    def delete(self):
        if files := self.files[base := self.chance.choice([*self.files])]:
            self.api.remove(f"files/{(file := self.chance.choice([*files]))}")
            self.gone.append(tag := files.pop(file))
            assert tag not in self._found(base, tag)

    def publish(self):
        self._write_page(self.chance.randrange(PAGES))
        ok(self.api.post(f"/v1/knowledge/{self.site_base}/refresh"), 202)

    def search(self):
        self.api.search(self.chance.choice([self.site_base, *self.files]), "returns")

    def _write_page(self, number):
        self.gone += [self.pages[number]] if number in self.pages else []
        self.pages[number] = tag = new_tag()
        self.site.page(f"/help/{number}", f"Page {number}", f"Returns of {tag} are free for thirty days.")

    def _text(self, tag):
        return f"# Returns\n\nReturns of {tag} are free.\n"

    def _found(self, base, query):
        return tags_in(" ".join(hit["text"] for hit in self.api.search(base, query)))

    def unsettled(self):
        return [base for base in self.api.all("knowledge") if base["status"] != "ready"]

    def check_each_base_has_read_exactly_its_documents(self):
        for base, files in self.files.items():
            documents = self.api.all(f"knowledge/{base}/documents")
            assert sorted((each["name"], each["status"]) for each in documents) == sorted(
                (f"{tag}.md", "read") for tag in files.values()
            )
            assert self.api.read(f"knowledge/{base}")["passages"] == len(files)

    def check_every_base_has_its_vectors(self):
        for base in [self.site_base, *self.files]:
            found = self.api.read(f"knowledge/{base}")
            assert not found["words_only"], found
            assert not found["failed"], found

    def check_the_latest_text_is_found_and_no_earlier_one(self):
        for base, texts in {self.site_base: self.pages, **self.files}.items():
            for tag in texts.values():
                assert tag in (found := self._found(base, tag))
                assert set(found) <= set(texts.values())
