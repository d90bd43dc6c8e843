"""The container: a zip of JSON and bare little-endian arrays, with a checksum for each."""

import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestlab.errors import InputError
from forestlab.progress import track

VERSION = 1
MAX_STUDY_BYTES = 1024 * 2**20  # packed and unpacked
MAX_JSON_BYTES = 128 * 2**20  # JSON takes many times its size once it is parsed

MANIFEST = "forestlab-study.json"
CHECKSUMS = "checksums.json"

# An array's name ends in its type.
_TYPES = {"u8": "u1", "u16": "<u2", "u32": "<u4", "f32": "<f4", "f64": "<f8", "utf8": "u1"}
_ZIP_MARK = b"PK\x03\x04"
_DIRECTORY_BYTES = 1 << 16

Members = dict[str, Any]
"""By name: plain data for a name in .json, else an array."""


class DamagedError(InputError):
    def __init__(self, problem: str) -> None:
        super().__init__(
            f"This study file is damaged or was altered: {problem}. "
            "Copy it again from where it came, or save it anew from its table."
        )


def require(holds: object, problem: str) -> None:
    """`holds` is one truth or an array of them."""
    if not np.all(holds):  # type: ignore[call-overload]
        raise DamagedError(problem)


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Any way in which zip, JSON or a constructor rejects the content means damage."""
    try:
        yield
    except DamagedError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        ArithmeticError,
        EOFError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ):
        raise DamagedError(f"{what} cannot be read") from None


def is_study_file(data: bytes) -> bool:
    """Also true of one that was cut short, or unpacked and zipped again."""
    name = MANIFEST.encode()
    return data.startswith(_ZIP_MARK) and (
        data.startswith(name, 30) or name in data[-_DIRECTORY_BYTES:]
    )


def check_size(size: int, limit: int | None = None) -> None:
    limit = limit or MAX_STUDY_BYTES
    if size > limit:
        raise InputError(
            f"The study is larger than the limit of {limit // 2**20:,} MB for a study file, packed "
            "or unpacked. Save it with fewer trees, a larger leaf size, or without its rows."
        )


def pack(manifest: Mapping[str, Any], members: Members) -> bytes:
    """The same study always gives the same bytes."""
    named = {MANIFEST: {"version": VERSION, **manifest}, **members}
    contents = {name: _encoded(name, value) for name, value in named.items()}
    check_size(sum(map(len, contents.values())))
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    contents[CHECKSUMS] = _encoded(CHECKSUMS, checksums)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for name, content in track(contents.items(), "Saving the study", len(contents)):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            file.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


class Archive:
    def __init__(self, content: bytes) -> None:
        check_size(len(content))
        if not is_study_file(content):
            raise InputError("This is not a Forest Lab study file, or its start is damaged.")
        with reading("it is incomplete, and its list of contents"):
            self._file = zipfile.ZipFile(io.BytesIO(content))
        check_size(sum(entry.file_size for entry in self._file.infolist()))
        # The version comes first, since a later one may do everything else differently.
        with reading("its version"):
            self.manifest = _parsed(self._unpacked(MANIFEST))
            version = self.manifest["version"]
        _check_version(version)
        with reading("its list of contents"):
            self._checksums = dict(_parsed(self._unpacked(CHECKSUMS)))
            names = sorted([*self._checksums, CHECKSUMS])
            files = sorted(entry.filename for entry in self._file.infolist() if not entry.is_dir())
        require(files == names, "a part was added or removed")
        self._verified(MANIFEST)

    def json(self, name: str) -> Any:
        with reading(name):
            return _parsed(self._verified(name))

    def array(self, name: str, *shape: int) -> NDArray[Any]:
        """Read-only. Its size is checked before it is unpacked."""
        dtype = _dtype(name)
        with reading(name):
            size = self._file.getinfo(name).file_size
            require(size == math.prod(shape) * dtype.itemsize, f"{name} has the wrong size")
            return np.frombuffer(self._verified(name), dtype).reshape(shape)

    def _verified(self, name: str) -> bytes:
        content = self._unpacked(name)
        matches = hashlib.sha256(content).hexdigest() == self._checksums.get(name)
        require(matches, f"{name} does not match its checksum")
        return content

    def _unpacked(self, name: str) -> bytes:
        entry = self._file.getinfo(name)
        is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        require(is_plain, f"{name} is packed in an unknown way")
        require(entry.file_size <= MAX_JSON_BYTES or not _is_json(name), f"{name} is too large")
        with self._file.open(entry) as member:
            return member.read(entry.file_size + 1)  # a bare read() would trust the stream's end


def _check_version(version: object) -> None:
    if type(version) is int and version > VERSION:
        raise InputError(
            f"This study file has format version {version}, from a newer Forest Lab; this one "
            f"opens up to version {VERSION}. Update Forest Lab to open it."
        )
    require(type(version) is int and version == VERSION, "its version is unknown")


def _parsed(content: bytes) -> Any:
    value = json.loads(content)
    json.dumps(value, ensure_ascii=False).encode()  # JSON can spell text that is not Unicode
    return value


def _is_json(name: str) -> bool:
    return name.endswith(".json")


def _dtype(name: str) -> np.dtype[Any]:
    return np.dtype(_TYPES[name.rpartition(".")[2]])


def _encoded(name: str, value: Any) -> bytes:
    if not _is_json(name):
        return np.asarray(value, _dtype(name)).tobytes()
    content = json.dumps(value, allow_nan=False, ensure_ascii=False).encode(errors="replace")
    check_size(len(content), MAX_JSON_BYTES)
    return content
