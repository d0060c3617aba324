"""The grammar file drives the parser, whether or not a stand-alone one was generated."""

import shutil
import subprocess
import sys
from pathlib import Path

import octo

GENERATE = """
from pathlib import Path
from octo.assembler.grammar import write_standalone
write_standalone(Path("octo/assembler"))
"""
ASSEMBLE = """
import octo, sys
print(octo.assemble(": main " + sys.argv[1]).rom.hex(), "lark" in sys.modules)
"""


def test_the_generated_parser_is_used_until_the_grammar_is_edited(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True).strip()

    shutil.copytree(Path(octo.__file__).parent, tmp_path / "octo")
    run(GENERATE)
    assert run(ASSEMBLE, "clear") == "00e0 False"

    grammar = tmp_path / "octo/assembler/grammar.lark"
    grammar.write_bytes(grammar.read_bytes().replace(b'"clear"', b'"wipe"'))
    assert run(ASSEMBLE, "wipe") == "00e0 True"
