"""Files from the Hugging Face hub. Its library shows the progress, resumes, and keeps them."""

import re
from pathlib import Path

from sapar_allen.errors import DownloadError

PREFIX = "hf://"
_ADDRESS = re.compile(r"hf://([\w.-]+/[\w.-]+)(?:/([^@]*))?(?:@(.+))?")


def shared_archive(address: str) -> Path:
    """Take hf://USER/REPO, with /FILE and @REVISION if need be."""
    parts = _ADDRESS.fullmatch(address)
    if not parts:
        raise DownloadError(f"{address}: write hf://USER/REPO, or hf://USER/REPO/FILE@REVISION")
    return download(parts[1], parts[2] or "model.tar.gz", parts[3])


def encoder_part(name: str, file: str, revision: str | None = None) -> Path:
    """`name` is a folder, or else on the hub."""
    if Path(name).is_dir():
        return Path(name, file)
    try:
        return download(name, file, revision)
    except DownloadError as error:
        if revision is not None:
            raise
        raise DownloadError(f"there is no folder {name} here, and we {error}") from error


def download(repository: str, file: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, file, revision=revision))
    except Exception as error:  # its errors, and those of its HTTP client, share no other base
        reason = str(error).strip().partition("\n")[0]
        raise DownloadError(
            f"could not fetch {file} of {repository} from the Hugging Face hub: {reason}\n"
            "Check the network and the disk, and try again. For a machine with no network, "
            "run `sapar download` on another and copy the folder that it prints"
        ) from error
