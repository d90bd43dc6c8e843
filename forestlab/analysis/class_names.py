"""What to call a class where the outcome's name is not in sight."""

from forestlab.data.table import Schema

_ANSWERS = {"yes", "no", "true", "false"}


def class_names(schema: Schema) -> tuple[str, ...]:
    """A bare code or answer is spelled out, as in "the probability of glaucoma = 1"."""
    if all(_is_bare(name) for name in schema.classes):
        return tuple(f"{schema.label} = {name}" for name in schema.classes)
    return schema.classes


def _is_bare(name: str) -> bool:
    return len(name) == 1 or name.lstrip("-").isdigit() or name.casefold() in _ANSWERS
