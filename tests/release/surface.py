"""Lists what programs can rely on, one fact a line: names, arguments, flags, routes and the fields of JSON.

`surface-0.1.0.txt` is what this file prints when the first release is installed in place of the checkout:

    python tests/release/surface.py
"""

import dataclasses
import enum
import inspect
import io
import json
import tempfile
from contextlib import closing, redirect_stdout
from pathlib import Path

import typer
from sprouts_scan.service.app import create_app
from sprouts_scan.service.settings import Settings

import sprouts_scan
import sprouts_scan.notation
from sprouts_scan.cli.main import app, main

GAME = Path(__file__).parents[2] / "fixtures" / "two-dots"
RECORD = Path(__file__).parents[1] / "game" / "record-format-1.json"


def arguments(name, function):
    for index, parameter in enumerate(inspect.signature(function).parameters.values()):
        if not parameter.name.startswith("_"):
            place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else index
            default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
            yield f"{name}({place}: {parameter.name}{default})"


def names():
    for module in (sprouts_scan, sprouts_scan.notation):
        for short in module.__all__:
            thing, name = getattr(module, short), f"{module.__name__}.{short}"
            yield name
            if isinstance(thing, enum.EnumType):
                yield from (f"{name}.{member.name} = {member.value}" for member in thing)
                continue
            yield from arguments(name, thing.__init__ if thing is sprouts_scan.InputError else thing)
            if inspect.isclass(thing):
                yield from members(name, thing)


def members(name, kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    for member in {*fields, *dir(kind)} - {*dir(Exception)}:
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isfunction(method := getattr(kind, member, None)):
                yield from arguments(f"{name}.{member}", method)


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        for parameter in command.params:
            words = [word for word in parameter.opts + parameter.secondary_opts if word.startswith("-")]
            yield from (f"sprouts-scan {name} {word}" for word in words)


def fields(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{name}.{key}"
            yield from fields(f"{name}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from fields(f"{name}[]", inner)


def printed(folder):
    photos, text = sorted(GAME.glob("*.jpg")), folder / "game.txt"
    for words in (
        ["referee", *photos[:2], "--degrees", "--export", folder / "game.json"],
        ["referee", RECORD],
        ["scan", photos[1], "--degrees", "--export", text],
        ["scan", photos[0], folder / "missing.jpg"],
        ["scan", folder / "missing.jpg"],
        ["route", RECORD, "B", "C"],
        ["route", RECORD, "--check", "500,700 400,200 700,300"],
        ["review", "3+ 1(4)1"],
        ["sheet", "--out", folder / "kit.pdf"],
    ):
        with redirect_stdout(io.StringIO()) as output:
            main([*map(str, words), "--json"])
        yield from fields(f"{words[0]} --json ", json.loads(output.getvalue()))
    yield from fields("record ", json.loads((folder / "game.json").read_bytes()))


def described(name, schema, components):
    if "$ref" in schema:
        yield from described(name, components[schema["$ref"].rpartition("/")[2]], components)
    for choice in schema.get("anyOf", []):
        yield from described(name, choice, components)
    if "items" in schema:
        yield from described(f"{name}[]", schema["items"], components)
    for key, inner in schema.get("properties", {}).items():
        yield f"{name}.{key}"
        yield from described(f"{name}.{key}", inner, components)


def routes(folder):
    service = create_app(Settings(folder))
    with closing(service.state.running.store):
        api = service.openapi()
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            yield (route := f"{method.upper()} {path}")
            yield from (f"{route} {one['in']} {one['name']}" for one in operation.get("parameters", []))
            bodies = {status: body for status, body in operation["responses"].items() if status < "300"}
            for name, body in (bodies | {"body": operation.get("requestBody", {})}).items():
                for content in body.get("content", {}).values():
                    facts = described(
                        f"{route} {name} ", content.get("schema", {}), api["components"]["schemas"]
                    )
                    # Many routes answer with the whole match, whose deeper fields one of them shows.
                    yield from (fact for fact in facts if method == "get" or "rounds[]." not in fact)


def surface(folder):
    return {*names(), *flags(), *printed(folder), *routes(folder / "data")}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        print(*sorted(surface(Path(temporary))), sep="\n")
