"""`sprouts-scan serve`."""

from pathlib import Path
from typing import Annotated

import typer

from sprouts_scan.cli.output import Status
from sprouts_scan.errors import InputError


def serve(
    lan: Annotated[
        bool, typer.Option("--lan", help="Let phones on this network in, by the QR code that is printed.")
    ] = False,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on: 127.0.0.1, or with --lan all of them.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    data_dir: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            envvar="SPROUTS_SCAN_DATA",
            help="Where matches are kept. By default, your user data folder.",
        ),
    ] = None,
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Shut out the phones that scanned an earlier QR code.")
    ] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further host name to answer to. Repeatable.")
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Where your own HTTPS proxy offers it. Loopback is then not trusted."
        ),
    ] = None,
    https: Annotated[
        bool,
        typer.Option("--https", help="Serve HTTPS, which a phone needs to watch the table with its camera."),
    ] = False,
    certificate: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own certificate for HTTPS. By default one is made and kept."),
    ] = None,
    certificate_key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its key, if that is in a file of its own.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Photos judged at once: one a core, up to 4.")
    ] = None,
    queue_limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Photos that may be waiting or being judged: 64.")
    ] = None,
) -> Status:
    """Run the phone page, the organiser's screen and the HTTP API."""
    from platformdirs import user_data_path

    from sprouts_scan.service import server
    from sprouts_scan.service.certificate import Certificate
    from sprouts_scan.service.lan import public_origin
    from sprouts_scan.service.settings import DEFAULT_QUEUE_LIMIT, DEFAULT_WORKERS, Settings

    if certificate_key and not certificate:
        raise InputError("bad_option", "--certificate-key needs the --certificate that it belongs to.")
    settings = Settings(
        data_dir or user_data_path("sprouts-scan", appauthor=False),
        host_names=tuple(allow_host or ()),
        public_url=None if public_url is None else public_origin(public_url),
        certificate=Certificate(certificate, certificate_key) if certificate else None,
        workers=workers or DEFAULT_WORKERS,
        queue_limit=queue_limit or DEFAULT_QUEUE_LIMIT,
    )
    server.serve(
        settings, host or ("0.0.0.0" if lan else "127.0.0.1"), port, lan=lan, new_key=new_key, https=https
    )
    return Status.IN_ORDER
