"""Machine code for a list of instructions, through the LLVM that numba brings.

Every function has the form f(constants, count, x, y, first output, second output, third output), over
arrays of `count` points. No text of the user's reaches the code.
"""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from llvmlite import binding, ir

from lilyhop.engine.formula import vector_math
from lilyhop.engine.formula.vector_math import DOUBLE, WORD, call

MAX_OUTPUTS = 3
SIGNATURE = ir.FunctionType(
    ir.VoidType(), [DOUBLE.as_pointer(), WORD, *[DOUBLE.as_pointer()] * (2 + MAX_OUTPUTS)]
)

# When an instruction runs: once, for each point, for each row at that point, or after those rows.
ONCE, BEFORE_ROWS, EACH_ROW, AFTER_ROWS = range(4)

_ARITHMETIC = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv", "negate": "fneg"}
_RELATIONS = {"less": "<", "at_most": "<=", "equal": "=="}
_LIBRARY_NAMES = {
    "abs": "llvm.fabs.f64",
    "sqrt": "llvm.sqrt.f64",
    "floor": "llvm.floor.f64",
    "min": "llvm.minnum.f64",
    "max": "llvm.maxnum.f64",
    "gamma": "tgamma",
}

_VECTOR_MATH = ("exp", "expm1", "log", "log1p")
# Past these, tuning the code would take seconds.
_MOST_TUNED_INSTRUCTIONS, _MOST_TUNED_LOGS = 800, 40

_compiling = threading.Lock()
# Where a vector holds eight points, four chains still get a vector of their own after the main loop.
binding.set_option("lilyhop", "-epilogue-vectorization-minimum-VF=8")


class Instruction(NamedTuple):
    """The constants hold the number of rows, then the scalars, then each column, weights first."""

    kind: str  # a primitive, or "literal", "scalar", "column", "variable", "power" or "sum"
    inputs: tuple[int, ...]
    stage: int
    value: float = 0  # a literal's value, a whole power, or which scalar, column or variable


class Code:
    """A compiled function. Its memory is freed with this object."""

    def __init__(self, module: Any, is_tuned: bool) -> None:
        with _compiling:
            binding.initialize_native_target()
            binding.initialize_native_asmprinter()
            machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
                cpu=binding.get_host_cpu_name(),
                features=binding.get_host_cpu_features().flatten(),
                jit=True,
                opt=2 if is_tuned else 0,
            )
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            # Its own context keeps it apart from kernels that numba compiles on other threads.
            self._context = binding.create_context()
            parsed = binding.parse_assembly(str(module), self._context)
            tuning = binding.create_pipeline_tuning_options(speed_level=2)
            # Four chains fill one vector, and would not fill an unrolled loop.
            tuning.loop_vectorization, tuning.loop_interleaving, tuning.loop_unrolling = True, False, False
            passes = binding.create_pass_builder(machine, tuning)
            if is_tuned:
                passes.getModulePassManager().run(parsed, passes)
            self._engine = binding.create_mcjit_compiler(parsed, machine)
            self._engine.finalize_object()
            self.address: int = self._engine.get_function_address("formula")
        pointer = ctypes.c_void_p
        self.call = ctypes.CFUNCTYPE(None, pointer, ctypes.c_int64, *[pointer] * (2 + MAX_OUTPUTS))(
            self.address
        )

    def __del__(self) -> None:
        # The engine must go before the context that it lives in.
        self.__dict__.pop("_engine", None)


@lru_cache(maxsize=64)
def compile_instructions(instructions: tuple[Instruction, ...], outputs: tuple[int, ...]) -> Code:
    module = ir.Module()
    function = ir.Function(module, SIGNATURE, "formula")
    for argument in function.args:
        if argument.type != WORD:
            argument.add_attribute("noalias")
    logs = sum(each.kind in (*_VECTOR_MATH, "xlogy", "logaddexp") for each in instructions)
    is_tuned = len(instructions) <= _MOST_TUNED_INSTRUCTIONS and logs <= _MOST_TUNED_LOGS
    _Emitter(function, instructions, is_tuned).emit(outputs)
    return Code(module, is_tuned)


class _Emitter:
    def __init__(self, function: Any, instructions: tuple[Instruction, ...], is_tuned: bool) -> None:
        self.is_tuned = is_tuned
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.constants, self.count, *self.arrays = function.args
        self.instructions = instructions
        self.values: dict[int, Any] = {}
        self.rows = self.builder.fptosi(self.builder.load(self.constants), WORD)
        self.first_column = WORD(1 + sum(each.kind == "scalar" for each in instructions))

    def emit(self, outputs: tuple[int, ...]) -> None:
        builder = self.builder
        sums = {
            place: builder.alloca(DOUBLE)
            for place, each in enumerate(self.instructions)
            if each.kind == "sum"
        }
        self._stage(ONCE, None)
        with self._loop(self.count) as point:
            self._stage(BEFORE_ROWS, point)
            if sums:
                self._add_rows(sums)
            self._stage(AFTER_ROWS, point)
            for array, output in zip(self.arrays[2:], outputs, strict=False):
                builder.store(self.values[output], builder.gep(array, [point]))
        builder.ret_void()

    def _add_rows(self, sums: dict[int, Any]) -> None:
        builder = self.builder
        for total in sums.values():
            builder.store(DOUBLE(0), total)
        with self._loop(self.rows) as row:
            self._stage(EACH_ROW, row)
            for place, total in sums.items():
                term = builder.fmul(self._cell(0, row), self.values[self.instructions[place].inputs[0]])
                builder.store(builder.fadd(builder.load(total), term, flags=["reassoc"]), total)
        self.values |= {place: builder.load(total) for place, total in sums.items()}

    @contextmanager
    def _loop(self, count: Any) -> Iterator[Any]:
        builder = self.builder
        before = builder.block
        test, body, after = (builder.append_basic_block() for _ in range(3))
        builder.branch(test)
        builder.position_at_end(test)
        index = builder.phi(WORD)
        index.add_incoming(WORD(0), before)
        builder.cbranch(builder.icmp_signed("<", index, count), body, after)
        builder.position_at_end(body)
        yield index
        index.add_incoming(builder.add(index, WORD(1)), builder.block)
        builder.branch(test)
        builder.position_at_end(after)

    def _load(self, array: Any, index: Any) -> Any:
        return self.builder.load(self.builder.gep(array, [index]))

    def _cell(self, column: int, row: Any) -> Any:
        start = self.builder.add(self.first_column, self.builder.mul(WORD(column), self.rows))
        return self._load(self.constants, self.builder.add(start, row))

    def _stage(self, stage: int, index: Any) -> None:
        for place, (kind, inputs, own_stage, value) in enumerate(self.instructions):
            if own_stage != stage or kind == "sum":
                continue
            if kind == "literal":
                self.values[place] = DOUBLE(value)
            elif kind == "scalar":
                self.values[place] = self._load(self.constants, WORD(1 + int(value)))
            elif kind == "column":
                self.values[place] = self._cell(1 + int(value), index)
            elif kind == "variable":
                self.values[place] = self._load(self.arrays[int(value)], index)
            elif kind == "power":
                self.values[place] = _whole_power(self.builder, self.values[inputs[0]], int(value))
            else:
                self.values[place] = self._primitive(kind, *(self.values[each] for each in inputs))

    def _primitive(self, kind: str, *inputs: Any) -> Any:
        builder = self.builder
        if kind in _ARITHMETIC:
            return getattr(builder, _ARITHMETIC[kind])(*inputs)
        if kind in _RELATIONS:
            return builder.select(builder.fcmp_ordered(_RELATIONS[kind], *inputs), DOUBLE(1), DOUBLE(0))
        if kind in _VECTOR_MATH and self.is_tuned:
            return getattr(vector_math, kind)(builder, *inputs)
        if kind == "if":
            return builder.select(builder.fcmp_unordered("!=", inputs[0], DOUBLE(0)), *inputs[1:])
        if kind == "xlogy":
            product = builder.fmul(inputs[0], self._primitive("log", inputs[1]))
            return self._primitive("if", inputs[0], product, DOUBLE(0))
        if kind == "logaddexp":
            gap = builder.fneg(self._primitive("abs", builder.fsub(*inputs)))
            excess = self._primitive("log1p", self._primitive("exp", gap))
            # Equal infinities have no gap.
            excess = builder.select(builder.fcmp_ordered("==", *inputs), DOUBLE(math.log(2)), excess)
            return builder.fadd(self._primitive("max", *inputs), excess)
        return call(builder, _LIBRARY_NAMES.get(kind, kind), *inputs)


def _whole_power(builder: Any, base: Any, exponent: int) -> Any:
    result = DOUBLE(1)
    for bit in f"{abs(exponent):b}":
        result = builder.fmul(result, result)
        if bit == "1":
            result = builder.fmul(result, base)
    return result if exponent >= 0 else builder.fdiv(DOUBLE(1), result)
