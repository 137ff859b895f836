"""numba's decorators with this project's options, keeping each function's type.

A cached function goes stale when a function that it calls in another file changes, so compiled
functions call only those in their own file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """An inner loop. It releases the GIL, so the window keeps drawing while it runs."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def roughly(function: Function) -> Function:
    """An inner loop whose sums may be taken in any order, because its result is checked."""
    options = {"cache": True, "nogil": True, "error_model": "numpy"}
    return cast(Function, njit(fastmath={"reassoc", "contract"}, **options)(function))


def inlined(function: Function) -> Function:
    """A helper of an inner loop, which costs no call. It can neither make nor return an array.

    That lets numba leave out its counting of references, which can halve a loop's speed.
    """
    options = {"cache": True, "forceinline": True, "error_model": "numpy", "_nrt": False}
    return cast(Function, njit(**options)(function))


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        view = context.make_array(array)(context, builder, arguments[0])
        place = context.cast(builder, arguments[1], index, types.intp)
        item = cgutils.get_item_pointer(context, builder, array, view, [place])
        address = builder.bitcast(item, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return types.void(array, index), emit


prefetch = cast(Callable[[Any, Any], None], intrinsic(_prefetch))
"""In a compiled loop: start fetching `array[index]` from memory. Any index is safe."""
