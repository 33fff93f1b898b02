"""What the commands share: their form, their common options, and loading their table."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import click

from dtengine.cli.common.names import FileOrName
from dtengine.cli.common.output import echo_err
from dtengine.formats import BLANKS, load, reading_blanks
from dtengine.gate import SettingsFinder, blank_for
from dtengine.i18n import LANGUAGES, _, language, speak
from dtengine.model import Table
from dtengine.report import warning_texts

Function = TypeVar("Function", bound=Callable[..., Any])


def subcommand(name: str, *examples: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A command with `--lang` and examples in its help. Its function returns the exit status."""
    epilog = "\b\nExamples:\n" + "\n".join(f"  dtengine {name} {e}".rstrip() for e in examples)
    lang = click.Option(
        ["--lang"],
        type=click.Choice(LANGUAGES, case_sensitive=False),
        callback=_choose_language,
        expose_value=False,
        is_eager=True,
        help="The language of messages. By default, that of the settings or the computer.",
    )

    def decorate(function: Callable[..., Any]) -> click.Command:
        command = click.command(name, epilog=epilog)(function)
        for each in command.params:
            is_named = isinstance(each, click.Argument) or each.metavar in ("FILE", "TABLE")
            if is_named and each.type is click.STRING:
                each.type = FileOrName()
        command.params.append(lang)
        return command

    return decorate


def _choose_language(context: click.Context, _option: click.Parameter, code: str | None) -> None:
    speak(code or language())  # for an error in the settings
    context.meta["lang"] = code
    settings = SettingsFinder().here()
    speak(code or settings.language or language())


def _choose_blank(context: click.Context, _option: click.Parameter, blank: str | None) -> None:
    context.find_root().with_resource(reading_blanks(partial(blank_for, blank)))


blank_option = click.option(
    "--blank",
    type=click.Choice(BLANKS, case_sensitive=False),
    callback=_choose_blank,
    expose_value=False,
    help="What an empty condition in a sheet means: any value, or the same as above.",
)


def reading_options(function: Function) -> Function:
    """How tables are read. `--blank` holds for the whole command, and needs no parameter."""
    otherwise = click.option(
        "--otherwise", metavar="VALUE", help="The action to take where no row decides."
    )
    return otherwise(blank_option(function))


output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write here, in the format of the suffix."
)


def parse_pair(text: str, separators: str = "xX×,") -> tuple[int, int] | None:
    found = re.fullmatch(rf"\s*(-?\d{{1,18}})\s*[{separators}]\s*(-?\d{{1,18}})\s*", text)
    return (int(found[1]), int(found[2])) if found else None


class Pair(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    def __init__(self, name: str, example: str) -> None:
        self.name, self.example = name, example

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        message = _("write it as {form}, such as {example}", form=self.name, example=self.example)
        return parse_pair(value) or self.fail(message)


class _Size(Pair):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        size = super().convert(value, param, ctx)
        if min(size) < 1:
            self.fail(_("a grid needs at least one row and one column"))
        return size


SIZE = _Size("ROWSxCOLS", "64x64")


def format_option(*formats: str) -> Callable[[Function], Function]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", type=choice, default=formats[0], help="How to print.")


def load_table(source: str, otherwise: str | None = None) -> Table:
    table = load(source, otherwise=otherwise)
    warn_about(table)
    return table


def warn_about(*tables: Table) -> None:
    """Prints the warnings about how they were read, but for those that this command has printed."""
    printed = click.get_current_context().meta.setdefault("warnings", set())
    for text in warning_texts(*tables):
        if text not in printed:
            printed.add(text)
            echo_err(text)
