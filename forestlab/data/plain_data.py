"""Rebuilding a dataclass from JSON that someone may have edited."""

from typing import Any, TypeVar

from forestlab.errors import InputError

T = TypeVar("T")

STRICT: Any = {"extra": "forbid", "allow_inf_nan": False}


def validated(kind: type[T], data: object, what: str) -> T:
    from pydantic import TypeAdapter, ValidationError  # slow to import, and rarely needed

    try:
        return TypeAdapter(kind).validate_python(data)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        message = problem["msg"].replace("Unexpected keyword argument", "no such entry exists")
        raise InputError(
            f"The {what} are not valid: {place}: {message}.".replace(": :", ":")
        ) from None
