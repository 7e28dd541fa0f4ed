"""What the binary formats share: limits, and errors that name the cause."""

import io
import sys
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sapar_allen.errors import InputError, SaparError
from sapar_allen.files.lines import STANDARD_INPUT

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Office's older formats, and the wrapping of encrypted ones
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".emf", ".wmf", ".mp4")
_MOST_MEMBERS = 100_000
# A `SyntaxError` is that of XML, and a `KeyError` is a part that is missing.
_SIGNS_OF_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, KeyError)


@contextmanager
def reading(path: str, kind: str, *signs_of_damage: type[Exception]) -> Iterator[BinaryIO]:
    """Open a file for a library to read, and turn any failure of that into an `InputError`.

    Args:
        path: The file.
        kind: The format's name, for the message.
        signs_of_damage: The errors by which the library says that the file is at fault, beside
            those of zip files and XML. After any other, the file may well be sound.
    """
    try:
        if path == STANDARD_INPUT:
            file: BinaryIO = io.BytesIO(sys.stdin.buffer.read())
        else:
            file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    with file:
        try:
            yield file
        except SaparError:
            raise
        except Exception as error:
            reason = str(error).partition("\n")[0][:200] or type(error).__name__
            if isinstance(error, (*_SIGNS_OF_DAMAGE, *signs_of_damage)):
                raise InputError(f"{path} is damaged, or is no {kind} file ({reason})") from None
            raise InputError(
                f"{path} could not be read, though it may be sound: the reader of {kind} files "
                f"failed with {type(error).__name__} ({reason})"
            ) from None


@contextmanager
def quietly() -> Iterator[None]:
    """Silence the libraries' warnings of styles and such, which are nothing to prose."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def check_zip(file: BinaryIO, path: str, megabytes: int) -> None:
    """Refuse a zipped document that is encrypted, or over `megabytes` unpacked. Rewind any other.

    Each member states its size, and zipfile gives no more than that. Pictures do not count, since
    they are never read.
    """
    if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
        raise InputError(
            f"{path} is encrypted, or has the format of Office 2003. Save a copy with no password, "
            "in today's format"
        )
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        size = sum(one.file_size for one in members if not one.filename.lower().endswith(_MEDIA))
        if size > megabytes * 10**6 or len(members) > _MOST_MEMBERS:
            raise InputError(
                f"{path} is over the limit of {megabytes:,} MB unpacked, less pictures, and "
                f"{_MOST_MEMBERS:,} parts. Split it"
            )
        manifests = (archive.read(one) for one in members if one.filename.endswith("manifest.xml"))
        is_encrypted = any(one.flag_bits & 1 for one in members)
        if is_encrypted or any(b":encryption-data" in manifest for manifest in manifests):
            raise InputError(f"{path} is encrypted. Save a copy with no password")
    file.seek(0)
