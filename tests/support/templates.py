"""Many tests make an app of their own, and each would compile every template again."""

from flask import Flask
from flask.templating import Environment
from jinja2 import BytecodeCache


class _InMemory(BytecodeCache):
    def __init__(self):
        self._compiled = {}

    def load_bytecode(self, bucket):
        bucket.code = self._compiled.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self._compiled[bucket.key, bucket.checksum] = bucket.code


def share_compiled_templates():
    shared = _InMemory()

    class Sharing(Environment):
        def __init__(self, app, **options):
            super().__init__(app, bytecode_cache=shared, **options)

    Flask.jinja_environment = Sharing
