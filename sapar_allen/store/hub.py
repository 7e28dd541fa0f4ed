"""Files from the Hugging Face hub. Its library shows the progress, and keeps them."""

from pathlib import Path

from sapar_allen.errors import DownloadError
from sapar_allen.patterns import lazy_re

PREFIX = "hf://"
_ADDRESS = lazy_re(r"hf://([\w.-]+/[\w.-]+)(?:/([^@]*))?(?:@(.+))?")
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
    """Fetch a model's archive from the hub, and return where it is kept.

    Args:
        address: hf://USER/REPO, with /FILE and @REVISION if need be.
    """
    parts = _ADDRESS.fullmatch(address)
    if not parts:
        raise DownloadError(f"{address}: write hf://USER/REPO, or hf://USER/REPO/FILE@REVISION")
    repository, file, revision = parts.groups()
    return download(repository, file or "model.tar.gz", revision)


def encoder_part(
    name: str, file: str, revision: str | None = None, *, afresh: bool = False
) -> Path:
    """Return the path of one of a pretrained encoder's files, and fetch it if need be.

    Args:
        name: A folder, or else a repository on the hub.
        afresh: Whether to replace the copy that the hub's library has kept.
    """
    if Path(name).is_dir():
        return Path(name, file)
    try:
        return download(name, file, revision, afresh=afresh)
    except DownloadError as error:
        if revision is not None:
            raise
        raise DownloadError(f"there is no folder {name} here, and we {error}") from error


def download(repository: str, file: str, revision: str | None, *, afresh: bool = False) -> Path:
    """Fetch a file from the hub, and return the path of the copy that its library keeps.

    With `afresh`, an earlier copy is replaced. Any failure is a `DownloadError` that gives advice.
    """
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, file, revision=revision, force_download=afresh))
    except Exception as error:  # its errors, and those of its HTTP client, share no other base
        raise DownloadError(
            f"could not fetch {file} of {repository} from the Hugging Face hub. {_cause(error)}"
        ) from error


def _cause(error: Exception) -> str:
    """Return why a download failed, and what the user can do about it.

    The library wraps a refusal in an error that blames the connection, so each cause is looked at.
    """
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
