"""A list that compiled code holds as a bare pointer, for `Draws.unchecked`.

A NumPy array is seven numbers, which Numba passes to every function, and it tests each index for
being negative. For a rule with many tables, pointers compile and run far faster. A function that
reads one is also optimised for size: its loops are short, so unrolling them only slows compiling.
"""

import operator
from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Unchecked(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"unchecked({dtype})")


@register_model(Unchecked)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Unchecked) -> None:
        super().__init__(manager, kind, manager.lookup(kind.dtype).get_data_type().as_pointer())


def _converted(kind: Any) -> Any:
    if isinstance(kind, types.BaseNamedTuple):
        return types.BaseTuple.from_types(list(map(_converted, kind)), kind.instance_class)
    return Unchecked(kind.dtype) if isinstance(kind, types.Array) else kind


@intrinsic  # type: ignore[untyped-decorator]
def as_unchecked(_: Any, given: Any) -> Any:
    """An array, or each array in a named tuple."""

    def convert(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.BaseNamedTuple):
            fields = ((it, builder.extract_value(value, at)) for at, it in enumerate(kind))
            values = [convert(context, builder, *field) for field in fields]
            return context.make_tuple(builder, _converted(kind), values)
        is_array = isinstance(kind, types.Array)
        return context.make_array(kind)(context, builder, value).data if is_array else value

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return convert(context, builder, given, arguments[0])

    return _converted(given)(given), emit


@type_callable(operator.getitem)  # type: ignore[untyped-decorator]
def _type_getitem(_: Any) -> Any:
    def typer(items: Any, index: Any) -> Any:
        if not isinstance(items, Unchecked):
            return None
        if isinstance(index, types.SliceType):  # With both ends, and no step.
            return types.Array(items.dtype, 1, "C")(items, index)
        return items.dtype(items, types.intp)

    return typer


@type_callable(operator.setitem)  # type: ignore[untyped-decorator]
def _type_setitem(_: Any) -> Any:
    def typer(items: Any, index: Any, value: Any) -> Any:
        return types.none(items, types.intp, items.dtype) if isinstance(items, Unchecked) else None

    return typer


@lower_builtin(operator.getitem, Unchecked, types.Integer)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.function.attributes.add("optsize")
    place = builder.gep(arguments[0], [arguments[1]], inbounds=True)
    return context.unpack_value(builder, signature.return_type, place)


@lower_builtin(operator.getitem, Unchecked, types.SliceType)  # type: ignore[untyped-decorator]
def _get_slice(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, ends = (
        signature.return_type,
        context.make_helper(builder, signature.args[1], arguments[1]),
    )
    array = context.make_array(kind)(context, builder)
    step = ends.start.type(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    data, size = builder.gep(arguments[0], [ends.start]), builder.sub(ends.stop, ends.start)
    context.populate_array(
        array, data=data, shape=[size], strides=[step], itemsize=step, meminfo=None
    )
    return array._getvalue()


@lower_builtin(operator.setitem, Unchecked, types.Integer, types.Any)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[2], builder.gep(arguments[0], [arguments[1]], inbounds=True))
    return context.get_dummy_value()
