"""Makes templates quicker to draw. Jinja's calls and escaping were a third of a page's time."""

import re
from contextvars import ContextVar
from typing import Any

import markupsafe
from jinja2 import Environment, Template, Undefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context

_has_special = re.compile("[&<>'\"]").search
_contexts: ContextVar[list[Context]] = ContextVar("contexts")


def make_quick(templates: Environment) -> None:
    templates.code_generator_class, templates.template_class = _Code, _Template
    templates.cache = {}
    # Each include copies a template's globals, which is slow through Jinja's ChainMap. None has its own.
    templates.make_globals = lambda own: templates.globals  # type: ignore[method-assign,assignment]


def escape(value: Any) -> str:
    """What a template prints. It is only joined to the rest, so it need not be Markup."""
    kind = type(value)
    if kind is markupsafe.Markup or (kind is str and not _has_special(value)):
        return value  # type: ignore[no-any-return]
    return str(value) if kind is int or kind is Undefined else markupsafe.escape(value)


class _Template(Template):
    """A macro and its context refer to each other. That would leave a whole page to the collector."""

    def render(self, *given: Any, **named: Any) -> str:
        token = _contexts.set(made := list[Context]())
        try:
            return super().render(*given, **named)
        finally:
            _contexts.reset(token)
            for context in made:
                context.vars.clear()

    def new_context(self, vars: dict[str, Any] | None = None, *more: Any, **named: Any) -> Context:
        context = super().new_context(vars, *more, **named)
        # With no variables it is an import without context, which Jinja keeps for later pages.
        if vars is not None:
            _contexts.get([]).append(context)
        return context


class _Code(CodeGenerator):
    """A template's functions are called directly, so `pass_context` works only for filters and tests."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:  # noqa: N802
        super().visit_Template(node, frame)
        self.writeline(f"from operator import call; from {__name__} import escape")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:  # noqa: N802
        # `signature` writes a comma before each argument, so the callee is the first of `call`.
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")
