"""Files from the Hugging Face hub. Its library shows the progress, and keeps them."""

import re
from pathlib import Path

from sapar_allen.errors import DownloadError

PREFIX = "hf://"
_ADDRESS = re.compile(r"hf://([\w.-]+/[\w.-]+)(?:/([^@]*))?(?:@(.+))?")
_BY_COPY = (
    "For a machine with no network, run `sapar download` on another, and copy the folder that it "
    "prints"
)
_BY_STATUS = {
    401: "The repository is private, or does not exist. Check its name, or run `hf auth login`",
    403: "Access was refused (403). Accept the model's terms, or check your token and any proxy",
    404: "There is no such repository, revision or file, or it is private to others",
}


def shared_archive(address: str) -> Path:
    """Take hf://USER/REPO, with /FILE and @REVISION if need be."""
    parts = _ADDRESS.fullmatch(address)
    if not parts:
        raise DownloadError(f"{address}: write hf://USER/REPO, or hf://USER/REPO/FILE@REVISION")
    return download(parts[1], parts[2] or "model.tar.gz", parts[3])


def encoder_part(
    name: str, file: str, revision: str | None = None, *, afresh: bool = False
) -> Path:
    """`name` is a folder, or else on the hub."""
    if Path(name).is_dir():
        return Path(name, file)
    try:
        return download(name, file, revision, afresh=afresh)
    except DownloadError as error:
        if revision is not None:
            raise
        raise DownloadError(f"there is no folder {name} here, and we {error}") from error


def download(repository: str, file: str, revision: str | None, *, afresh: bool = False) -> Path:
    """With `afresh`, the library's own copy is replaced."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, file, revision=revision, force_download=afresh))
    except Exception as error:  # its errors, and those of its HTTP client, share no other base
        raise DownloadError(
            f"could not fetch {file} of {repository} from the Hugging Face hub. {_cause(error)}"
        ) from error


def _cause(error: Exception) -> str:
    """The library wraps a refusal in an error that blames the connection."""
    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        return f"Offline mode is on: unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE. {_BY_COPY}"
    link: BaseException | None = error
    while link is not None:
        status = getattr(getattr(link, "response", None), "status_code", None)
        if status in _BY_STATUS:
            return _BY_STATUS[status]
        link = link.__cause__
    reason = str(error).strip().partition("\n")[0]
    return (
        f"{reason}\nCheck the network and the disk. The next try starts the file anew. {_BY_COPY}"
    )
