"""BaseX with only its full-text index, which is its quickest set-up for this work."""

import json
import os
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path

from timing import ROUNDS, Run, run
from workload import Query, xml_files

_MODES = {"phrase": "phrase", "and": "all words", "or": "any word"}
_TIMED = """prof:track(
  sum(for $hit in ft:search('peer', '{words}', map {{ {options} }})/{step}
      group by $path := string-join($hit/ancestor-or-self::*/name(), '/')
      return count($hit)),
  map {{ 'memory': false() }}) ! [?value, ?time]"""


class BaseX:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        os.environ["JAVA_ARGS"] = f"-Xmx8g -Dorg.basex.path={folder}"

    def build(self, source: Path) -> Run:
        endings = ",".join(sorted({f"*{file.suffix}" for file in xml_files(source)}))
        settings = {"FTINDEX": "true", "INTPARSE": "true", "SKIPCORRUPT": "true", "STRIPNS": "true"}
        settings |= {"TEXTINDEX": "false", "ATTRINDEX": "false", "CREATEFILTER": endings}
        script = self.folder / "build.bxs"
        commands = [f"SET {name} {value}" for name, value in settings.items()]
        script.write_text("\n".join([*commands, f"CREATE DB peer {source}"]))
        return run("basex", script)

    def answer(self, queries: Sequence[Query]) -> list[tuple[int, float]]:
        """Each query's total and median milliseconds, timed inside one warmed-up process."""
        functions = ",\n".join(f"function() {{ {_timed(query)} }}" for query in queries)
        script = self.folder / "queries.xq"
        script.write_text(
            f"let $queries := ({functions}) return json:serialize(array {{ "
            f"for $round in 0 to {ROUNDS} return array {{ "
            "for $query in $queries return non-deterministic $query() } })"
        )
        printed = subprocess.run(["basex", script], capture_output=True, text=True, check=True)
        rounds = json.loads(printed.stdout)[1:]
        return [
            (runs[0][0], statistics.median(time for _, time in runs))
            for runs in zip(*rounds, strict=True)
        ]


def _timed(query: Query) -> str:
    words, options = " ".join(query.words), f"'mode': '{_MODES.get(query.form, 'any')}'"
    if query.form == "prefix":
        words, options = words + ".*", "'wildcards': true()"
    step = f"ancestor::{query.tag}[1]" if query.tag else ".."
    return _TIMED.format(words=words, options=options, step=step)
