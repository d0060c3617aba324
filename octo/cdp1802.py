"""The one table of CDP1802 mnemonics, as RCA's data sheet spells them."""

from collections.abc import Callable

# By the opcode's high digit. A row has one mnemonic, whose register is the low digit, or sixteen.
# An operand follows a dot: a port, a byte, an address in the same page, or a long address.
_ROWS = (
    "LDN",
    "INC",
    "DEC",
    """BR.page  BQ.page  BZ.page  BDF.page B1.page  B2.page  B3.page  B4.page
       SKP      BNQ.page BNZ.page BNF.page BN1.page BN2.page BN3.page BN4.page""",
    "LDA",
    "STR",
    """IRX      OUT.port OUT.port OUT.port OUT.port OUT.port OUT.port OUT.port
       ???      INP.port INP.port INP.port INP.port INP.port INP.port INP.port""",
    """RET      DIS      LDXA     STXD     ADC       SDB       SHRC     SMB
       SAV      MARK     REQ      SEQ      ADCI.byte SDBI.byte SHLC     SMBI.byte""",
    "GLO",
    "GHI",
    "PLO",
    "PHI",
    """LBR.long LBQ.long  LBZ.long  LBDF.long NOP      LSNQ     LSNZ     LSNF
       LSKP     LBNQ.long LBNZ.long LBNF.long LSIE     LSQ      LSZ      LSDF""",
    "SEP",
    "SEX",
    """LDX      OR       AND      XOR      ADD      SD       SHR      SM
       LDI.byte ORI.byte ANI.byte XRI.byte ADI.byte SDI.byte SHL      SMI.byte""",
)
_SIZES = {"byte": 2, "page": 2, "long": 3}

UNDEFINED = 0x68


def _entry(opcode: int) -> tuple[str, str]:
    """The mnemonic, and the kind of its operand."""
    row = _ROWS[opcode >> 4].split()
    if len(row) == 1:
        return ("IDL", "") if opcode == 0 else (row[0], "register")
    name, _, operand = row[opcode & 0xF].partition(".")
    return name, operand


_TABLE = [_entry(opcode) for opcode in range(256)]


def mnemonic(opcode: int) -> str:
    return _TABLE[opcode][0]


def size(opcode: int) -> int:
    return _SIZES.get(_TABLE[opcode][1], 1)


def target(code: bytes, address: int) -> int | None:
    """Where the instruction at the start of `code` branches to, if it is a branch."""
    match _TABLE[code[0]][1]:
        case "page":  # That of the operand, which may be the one after the opcode's.
            return (address + 1) & 0xFF00 | int.from_bytes(code[1:2])
        case "long":
            return int.from_bytes(code[1:3])
    return None


def spell(code: bytes, address: int, name_address: Callable[[int], str] = "0x{:03X}".format) -> str:
    """The instruction at the start of `code`, such as `GLO R6`, `LDI 0x3F` or `BNZ 0x2A4`."""
    name, operand = _TABLE[code[0]]
    if (destination := target(code, address)) is not None:
        return f"{name} {name_address(destination)}"
    match operand:
        case "register":
            return f"{name} R{code[0] & 0xF:X}"
        case "port":
            return f"{name} {code[0] & 7}"
        case "byte":
            return f"{name} 0x{int.from_bytes(code[1:2]):02X}"
    return name
