"""Calls the lilyhop command in this process."""

import io
import json
import shlex
import sys
from contextlib import redirect_stdout
from unittest import mock

from lilyhop.gui.cli.main import main


def printed(line, *more):
    output = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["lilyhop", *shlex.split(line), *map(str, more)]),
        redirect_stdout(output),
    ):
        try:
            main()
        except SystemExit as end:
            if end.code:
                raise
    return output.getvalue()


def lilyhop(line, *more):
    return json.loads(printed(line, *more, "--json"))


def refusal(line, *more):
    try:
        printed(line, *more)
    except SystemExit as end:
        return str(end.code)
    raise AssertionError("the command was accepted")
