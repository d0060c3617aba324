"""The error that a core raises when the running program goes wrong."""

from octo.opcodes import Flow, flow_of


class MachineError(Exception):
    """A fault in the running program. The machine stays as it was just before the instruction."""

    def __init__(self, address: int, opcode: int, cause: str, suggestion: str | None = None):
        super().__init__(address, opcode, cause, suggestion)
        self.address = address
        self.opcode = opcode
        self.cause = cause
        self.suggestion = suggestion  # The name of a platform that would run the instruction.

    def __str__(self) -> str:
        outcome = "allow a few more" if flow_of(self.opcode) is Flow.CALL else "run it"
        remedy = f"; the {self.suggestion} platform would {outcome}" if self.suggestion else ""
        return f"opcode {self.opcode:04X} at 0x{self.address:03X}: {self.cause}{remedy}"
