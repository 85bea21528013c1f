import subprocess

import pytest

from tests.support.commands import COMMAND, linux_only

pytestmark = linux_only


def with_closed(stream, *arguments):
    command = ["sh", "-c", f'"$@" {stream}>&-', "sh", *COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    "command", [("simulate", "--ticks", 3), ("table", "minicube"), ("--help",), ("watch", "--demo", "--json")]
)
def test_a_closed_output_is_one_sentence(command):
    result = with_closed(1, *command)
    assert (result.returncode, result.stderr.splitlines()[-1]) == (2, "Standard output is closed.")


def test_a_command_with_nothing_to_print_needs_no_output(tmp_path):
    assert with_closed(1, "record", "--demo", "--ticks", 5, "-o", tmp_path / "a.edgerec").returncode == 0


def test_a_failure_with_nowhere_to_say_it_opens_no_dialog():
    assert with_closed(2, "compare", "missing.edgerec").returncode == 2
