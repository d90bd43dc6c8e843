"""Two processor instructions that Numba does not expose. LLVM emits them for any processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16


@intrinsic
def count_bits(_typing: Any, word: Any) -> Any:
    """How many bits of a 64-bit word are set."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(word), emit


@intrinsic
def count_smaller(_typing: Any, keys: Any, size: Any, start: Any, counts: Any) -> Any:
    """For the LANES 32-bit keys from `start`, store how many of keys[:size] are smaller."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        keys_at, counts_at = (
            context.make_array(signature.args[i])(context, builder, args[i]).data for i in (0, 3)
        )
        vector = ir.VectorType(ir.IntType(32), LANES)
        zeros = ir.Constant(vector, None)

        def lanes_of(data: Any) -> Any:
            return builder.bitcast(builder.gep(data, [args[2]]), vector.as_pointer())

        block = builder.load(lanes_of(keys_at), align=4)
        total = cgutils.alloca_once_value(builder, zeros)
        with cgutils.for_range(builder, args[1]) as loop:
            key = builder.load(builder.gep(keys_at, [loop.index]))
            first_lane = builder.insert_element(zeros, key, ir.IntType(32)(0))
            is_smaller = builder.icmp_signed(
                "<", builder.shuffle_vector(first_lane, zeros, zeros), block
            )
            builder.store(builder.add(builder.load(total), builder.zext(is_smaller, vector)), total)
        builder.store(builder.load(total), lanes_of(counts_at), align=4)
        return context.get_dummy_value()

    return types.void(keys, types.int64, types.int64, counts), emit
