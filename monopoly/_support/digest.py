"""Short fingerprints, which show whether anything has changed."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def source_digest(*parts: str) -> str:
    """Of all the source files in these parts of the package, each a file or a folder."""
    paths = sorted(
        path for part in parts for path in [PACKAGE / part, *(PACKAGE / part).rglob("*")]
    )
    kinds = (".py", ".toml", ".js", ".css", ".html")
    return digest(b"".join(path.read_bytes() for path in paths if path.suffix in kinds))
