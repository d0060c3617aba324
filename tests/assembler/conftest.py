from pathlib import Path

import pytest

import octo


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Write the files, and assemble main.8o."""
    monkeypatch.chdir(tmp_path)

    def assemble(main, others=None, **options):
        for name, content in {"main.8o": main, **(others or {})}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        program = octo.assemble_file("main.8o", **options)
        assert octo.assemble(program.standalone_source, preprocess=False).rom == program.rom
        return program

    return assemble
