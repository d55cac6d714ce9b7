"""Reads the folders in tests/fixtures/releases, which scripts/make-release-fixtures writes."""

import gzip
import json
import lzma
import tarfile
from functools import cached_property

from tests.support.server import ROOT

RELEASES = ROOT / "tests/fixtures/releases"
INERT = ".txt"
"""Ends the name of each of the manual's files, so that no linter or test runner takes it up."""


class Release:
    def __init__(self, folder):
        self.folder, self.name = folder, folder.name
        self.record = json.loads((folder / "record.json").read_bytes())

    @cached_property
    def answers(self):
        return json.loads(lzma.decompress((self.folder / "answers.json.xz").read_bytes()))

    def matches(self, *statuses):
        return [name for name, match in self.record["matches"].items() if match["status"] in statuses]

    def export(self, match):
        return gzip.decompress((self.folder / f"exports/{match}.jsonl.gz").read_bytes())

    def unpack(self, name, target):
        """`name` is "data" or "tables"."""
        with tarfile.open(self.folder / f"{name}.tar.xz") as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)  # New in Python 3.11.4.
            archive.extractall(target)
        return target

    def program(self, name):
        return (self.folder / f"manual/{name}{INERT}").read_text()

    def programs(self, folder):
        """The text of each file in a folder of the manual, by its path there."""
        top = self.folder / "manual" / folder
        files = sorted(top.rglob(f"*{INERT}"))
        return {str(file.relative_to(top)).removesuffix(INERT): file.read_text() for file in files}


def releases():
    found = [Release(folder) for folder in sorted(RELEASES.iterdir()) if folder.is_dir()]
    assert found, "With no release, pytest would skip the tests."
    return found
