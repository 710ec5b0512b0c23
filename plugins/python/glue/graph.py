"""Writes the instructions of one graph."""

from math import copysign

from .terms import Constant, Graph, Instruction, Symbol

NO_OPERAND = -2**31


class Label:
    __slots__ = ("index",)
    index: int


class GraphWriter:
    """An operand is a slot if it is 0 or more, and otherwise a constant."""

    def __init__(self, models: dict[str, int], parameter_count: int, line: int) -> None:
        self.line = line
        self._models = models
        self._parameter_count = self._slot_count = parameter_count
        self._instructions: list[Instruction] = []
        self._constants: dict[Constant, int] = {}
        self._jumps: list[tuple[int, tuple[Label, ...]]] = []
        self.nil = self.constant("NIL", 0)
        self.none = self.symbol(Symbol.NONE)

    def slot(self) -> int:
        self._slot_count += 1
        return self._slot_count - 1

    def constant(self, kind: str, value: object) -> int:
        return self._constants.setdefault((kind, value), -1 - len(self._constants))

    def symbol(self, symbol: Symbol) -> int:
        return self.constant("SYMBOL", int(symbol))

    def string(self, text: str) -> int:
        return self.constant("STRING", text)

    def integer(self, number: int) -> int:
        return self.constant("INTEGER", number)

    def model(self, name: str) -> int:
        return self.constant("FUNCTION", self._models[name])

    def literal(self, value: object) -> int:
        if value is None:
            return self.none
        if isinstance(value, float):
            return self.constant("FLOAT", (value, copysign(1, value)))  # the sign keeps 0.0 and -0.0 apart
        if isinstance(value, bool):
            return self.constant("BOOLEAN", value)
        if isinstance(value, int):
            fits = -2**63 <= value < 2**63
            return self.integer(value) if fits else self.constant("OPAQUE", "this integer needs more than 63 bits; "
                                                                  "use a smaller one, such as a mask of 32 bits")
        if isinstance(value, str) and value.isprintable():
            return self.string(value)
        return self.constant("OPAQUE", f"this {type(value).__name__} cannot be compiled; use numbers")

    def emit(self, op: str, *operands: int, result: int = NO_OPERAND, fallback: str = "") -> None:
        self._instructions.append((op, self.line, result, self.model(fallback) if fallback else NO_OPERAND, operands))

    def value(self, op: str, *operands: int, fallback: str = "") -> int:
        """Emits an instruction whose result goes to a new slot, and returns that slot."""
        result = self._slot_count
        self._slot_count += 1
        self._instructions.append((op, self.line, result, self.model(fallback) if fallback else NO_OPERAND, operands))
        return result

    def call(self, model: str, *arguments: int) -> int:
        return self.value("CALL", self.model(model), *arguments)

    def move(self, slot: int, value: int) -> None:
        self.emit("MOVE", value, result=slot)

    def unsupported(self, reason: str) -> int:
        """Ends the path. The result stands for a value that will never be computed."""
        self.emit("UNSUPPORTED", self.string(reason))
        return self.nil

    def place(self, label: Label) -> None:
        label.index = len(self._instructions)

    def jump(self, target: Label) -> None:
        self._jumps.append((len(self._instructions), (target,)))
        self.emit("JUMP")

    def branch(self, condition: int, if_true: Label, if_false: Label) -> None:
        self._jumps.append((len(self._instructions), (if_true, if_false)))
        self.emit("BRANCH", condition)

    def require(self, condition: int, otherwise: Label) -> None:
        """Goes on if the condition is true."""
        onward = Label()
        self.branch(condition, onward, otherwise)
        self.place(onward)

    def finish(self, name: str, file: bytes, is_model: bool) -> Graph:
        for at, targets in self._jumps:
            op, line, result, fallback, operands = self._instructions[at]
            self._instructions[at] = op, line, result, fallback, (*operands, *[label.index for label in targets])
        return name, file, is_model, self._parameter_count, self._slot_count, self._instructions, list(self._constants)
