"""Today's `turnstream` command, run in this process since a new one takes most of a second to start."""

from click.testing import CliRunner

from turnstream.cli import main


def run(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def verify(export, receipts, folder):
    """What `turnstream verify` says. It fails if the export is unsound or lacks a receipt."""
    (file := folder / "match.jsonl").write_bytes(export)
    return run("verify", file, *(f"--receipt={receipt}" for receipt in receipts))
