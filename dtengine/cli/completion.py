import click
from click.shell_completion import get_completion_class

from dtengine.cli.common.options import subcommand
from dtengine.cli.common.output import echo


@subcommand("completion", "bash", "powershell")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"], False))
def command(shell: str) -> None:
    """Print the script that makes Tab complete commands.

    To turn it on, add one line to your shell's start-up file:

    \b
    ~/.bashrc    eval "$(dtengine completion bash)"
    ~/.zshrc     eval "$(dtengine completion zsh)"
    config.fish  dtengine completion fish | source
    $PROFILE     dtengine completion powershell | Out-String | Invoke-Expression
    """
    completion = get_completion_class(shell)
    assert completion
    root = click.get_current_context().find_root().command
    echo(completion(root, {}, "dtengine", "_DTENGINE_COMPLETE").source())
