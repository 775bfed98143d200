"""Eight numbers side by side, with the usual operators, for kernels.

These are LLVM's own vectors, so they become the widest instructions that the machine has and
still work on one that has none. A comparison gives lanes of 0 and 1; a scalar fills every lane.
"""

# The annotations of an intrinsic would describe numba's typing, not what it does.
# mypy: allow-untyped-defs
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from app.sampler.kernels.compiling import intrinsic

LANES = 8
_SPANS = (1, 2, 4)
_INDEX = ir.IntType(32)


Lanes = Any  # for annotations: only compiled code ever holds one


class LanesType(types.Type):
    def __init__(self, dtype):
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


FLOATS, INTEGERS = LanesType(types.float32), LanesType(types.int32)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager, kind):
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


def _shuffle(builder, first, second, order):
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, LANES), order))


def _convert(context, builder, value, kind, wanted):
    vector = context.get_value_type(wanted)
    if isinstance(kind, LanesType):
        return value if kind == wanted else builder.sitofp(value, vector)
    scalar = context.cast(builder, value, kind, wanted.dtype)
    single = builder.insert_element(vector(None), scalar, _INDEX(0))
    return _shuffle(builder, single, single, [0] * LANES)


def _common(*kinds):
    floating = any(kind == FLOATS or isinstance(kind, types.Float) for kind in kinds)
    return FLOATS if floating else INTEGERS


def _define(operation, on_floats, on_integers, comparison=()):
    """Teach numba an operator, given the names of the builder's methods for it."""

    @type_callable(operation)
    def infer(context):
        def result(left, right):
            if isinstance(left, LanesType) and isinstance(right, LanesType | types.Number):
                return INTEGERS if comparison else _common(left, right)
            return None

        return result

    @lower_builtin(operation, LanesType, types.Any)
    def lower(context, builder, signature, values):
        kind = _common(*signature.args)
        operands = zip(values, signature.args, strict=True)
        left, right = (_convert(context, builder, *operand, kind) for operand in operands)
        method = getattr(builder, on_floats if kind == FLOATS else on_integers)
        result = method(*comparison, left, right)
        return builder.zext(result, context.get_value_type(INTEGERS)) if comparison else result


_define(operator.add, "fadd", "add")
_define(operator.sub, "fsub", "sub")
_define(operator.mul, "fmul", "mul")
_define(operator.truediv, "fdiv", "sdiv")
_define(operator.and_, "and_", "and_")
_define(operator.eq, "fcmp_ordered", "icmp_signed", ["=="])
_define(operator.ge, "fcmp_ordered", "icmp_signed", [">="])
_define(operator.lt, "fcmp_ordered", "icmp_signed", ["<"])
_define(operator.le, "fcmp_ordered", "icmp_signed", ["<="])


def _address(context, builder, kind, array, index):
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


@intrinsic
def fill(typing, value):
    def build(context, builder, signature, values):
        return _convert(context, builder, values[0], value, signature.return_type)

    return _common(value)(value), build


@intrinsic
def load(typing, array, start):
    """array[start : start + LANES], unchecked."""

    def build(context, builder, signature, values):
        vector = context.get_value_type(signature.return_type)
        address = _address(context, builder, array, *values)
        return builder.load(builder.bitcast(address, vector.as_pointer()), align=4)

    return _common(array.dtype)(array, types.intp), build


@intrinsic
def store(typing, array, start, lanes):
    def build(context, builder, signature, values):
        address = _address(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp, _common(array.dtype)), build


@intrinsic
def gather(typing, array, indices, start):
    """array[indices[start : start + LANES]], unchecked."""

    def build(context, builder, signature, values):
        result = context.get_value_type(signature.return_type)(None)
        first = _address(context, builder, indices, *values[1:])
        for lane in range(LANES):
            index = builder.zext(builder.load(builder.gep(first, [_INDEX(lane)])), cgutils.intp_t)
            address = _address(context, builder, array, values[0], index)
            result = builder.insert_element(result, builder.load(address), _INDEX(lane))
        return result

    return _common(array.dtype)(array, indices, types.intp), build


@intrinsic
def running_sum(typing, lanes):
    def build(context, builder, signature, values):
        (sums,) = values
        for span in _SPANS:
            # The upper half of each group of 2·span lanes adds the last sum of the lower half.
            order = [lane // span * span - 1 if lane & span else LANES for lane in range(LANES)]
            sums = builder.fadd(sums, _shuffle(builder, sums, sums.type(None), order))
        return sums

    return FLOATS(FLOATS), build


@intrinsic
def total(typing, lanes):
    """The sum of the lanes, in every lane."""

    def build(context, builder, signature, values):
        (sums,) = values
        for span in _SPANS:
            sums = builder.fadd(
                sums, _shuffle(builder, sums, sums, [i ^ span for i in range(LANES)])
            )
        return sums

    return FLOATS(FLOATS), build


@intrinsic
def prefetch(typing, array, index):
    """Ask for array[index] to be in the cache soon."""

    def build(context, builder, signature, values):
        address = builder.bitcast(_address(context, builder, array, *values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INDEX(0), _INDEX(3), _INDEX(1)])
        return context.get_dummy_value()

    return types.none(array, types.intp), build


@intrinsic
def lane(typing, lanes, index):
    def build(context, builder, signature, values):
        return builder.extract_element(*values)

    return lanes.dtype(lanes, types.intp), build


def _bits(builder, flags):
    return builder.bitcast(builder.icmp_signed("!=", flags, flags.type(None)), ir.IntType(LANES))


@intrinsic
def lowest_lane(typing, flags):
    """The first lane that is set, or LANES if none is."""

    def build(context, builder, signature, values):
        bits = _bits(builder, *values)
        return builder.zext(builder.cttz(bits, cgutils.false_bit), cgutils.intp_t)

    return types.intp(INTEGERS), build


@intrinsic
def only_lane(typing, flags):
    """The lane that is set, or -1 if none or several are."""

    def build(context, builder, signature, values):
        bits = builder.zext(_bits(builder, *values), cgutils.intp_t)
        is_alone = builder.icmp_signed("==", builder.ctpop(bits), bits.type(1))
        return builder.select(is_alone, builder.cttz(bits, cgutils.true_bit), bits.type(-1))

    return types.intp(INTEGERS), build
