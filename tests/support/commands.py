"""The installed `repotell` command."""

import json
import os
import shutil
import subprocess
import sysconfig

PROGRAM = shutil.which("repotell", path=sysconfig.get_path("scripts"))


class Commands:
    """Runs on one folder, with no model unless the arguments name one."""

    def __init__(self, folder):
        self.folder = folder

    def line(self, *args):
        return [PROGRAM, *map(str, args), "--repo", str(self.folder), *([] if "--model" in args else ["--no-model"])]

    def run(self, *args, status=0, stdin=""):
        stdin = stdin.replace(os.linesep, "\n")  # writing text turns it back
        done = subprocess.run(self.line(*args), input=stdin, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *args):
        return json.loads(self.run(*args, "--json").stdout)

    def refusal(self, *args):
        return self.run(*args, status=2).stderr
