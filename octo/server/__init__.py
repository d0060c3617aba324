"""The language server. The assembler's `Analysis` knows the language; this package asks it.

protocol.py   each message, and the feature that answers it
session.py    the open texts, and the thread that does the work
programs.py   which programs include a file, and their analyses
view.py       what a request works with
positions.py  the editor's lines and columns
the others    a feature each
"""

from octo.server.protocol import serve

__all__ = ["serve"]
