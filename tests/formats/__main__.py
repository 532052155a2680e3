"""`make specs`: writes docs/api and docs/reference.md. It takes `--breaking` to remove or change what is published."""

import json
import sys

from tests.formats import reference
from tests.formats.compatibility import breaks
from tests.formats.documents import FOLDER, documents

made = {FOLDER / name: document for name, document in documents().items()}
if sys.argv[1:] != ["--breaking"]:
    found = [each for path, new in made.items() for each in breaks(json.loads(path.read_bytes()), new, path.name)]
    if found:
        sys.exit("\n".join([*found, "This would break clients. If it is meant, run: make specs ARGS=--breaking"]))
for path, document in made.items():
    path.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
reference.PAGE.write_text(reference.page(), encoding="utf-8")
