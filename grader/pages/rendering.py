"""The templates of every page and file that the command writes."""

import functools
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from grader.basics.wording import count, points
from grader.notebook.inert import inert
from grader.notebook.outputs import clean_html


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def text_of(template: str) -> str:
    return (files("grader.pages") / "templates" / template).read_text(encoding="utf-8")


@functools.cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("grader.pages"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    lexer, formatter = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)
    only_code = MarkdownIt("zero").enable("backticks")
    markdown = MarkdownIt("js-default")

    # Most of a class's cells and hints recur, and colouring code is the slowest part of a page.
    @functools.lru_cache(maxsize=500)
    def python(source: str) -> Markup:
        return Markup(highlight(source, lexer, formatter))

    environment.filters.update(
        clean_html=lambda html: Markup(clean_html(html)),
        count=count,
        inert=lambda text: inert(text, ()),
        markdown=lambda text: Markup(markdown.render(text)),
        points=points,
        python=python,
        with_code=lambda text: Markup(only_code.renderInline(text)),
    )
    return environment
