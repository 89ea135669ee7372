"""What a running service is set up with."""

import os
from dataclasses import dataclass
from pathlib import Path

from sprouts_scan.files import MAX_BYTES

from .certificate import Certificate

# Ten minutes of 4K. It lies on the disk while it is judged.
MAX_UPLOADED_VIDEO_BYTES = 2_000_000_000
# Each worker holds a photo's arrays, and the image libraries use several cores for one photo anyway.
DEFAULT_WORKERS = min(4, os.cpu_count() or 1)
# Two phones at each of thirty tables.
DEFAULT_QUEUE_LIMIT = 64


@dataclass(frozen=True)
class Settings:
    data_folder: Path
    key: str | None = None
    """The organiser's secret. Without one, only loopback names are served, and everyone is the organiser."""
    host_names: tuple[str, ...] = ()
    """Further names that the Host header may hold."""
    shared_address: str | None = None
    """Where phones reach the service, as `http://host:port`."""
    public_url: str | None = None
    """Where a proxy offers the service. With one, no request is trusted for coming from loopback."""
    certificate: Certificate | None = None
    """With one, the service itself speaks HTTPS."""
    workers: int = DEFAULT_WORKERS
    queue_limit: int = DEFAULT_QUEUE_LIMIT
    """Requests that may be running or waiting: for photos, for large pictures and for searches, each."""
    max_photo_bytes: int = MAX_BYTES
    max_video_bytes: int = MAX_UPLOADED_VIDEO_BYTES
