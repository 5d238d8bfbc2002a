"""Takes out of stored items what the first release did not write."""

import json

from toolroll.domain.collections import AGENTS
from toolroll.storage import files, records, table


def as_first_stored(project, agent):
    key = records.key(AGENTS, project, agent)
    readings = json.loads(table.get(key)["readings"])
    for reading in readings:
        del reading["reader_version"]
        reading.pop("personal_columns", None)
        file = files.file(project, reading["file"]).key
        document = json.loads(table.get(file)["document"])
        document = {name: value for name, value in document.items() if name not in ("earlier", "progress")}
        table.commit(table.update(file, set={"document": json.dumps(document)}))
    table.commit(table.update(key, set={"readings": json.dumps(readings)}))
