"""Turns every failure into the contract's error object, with a fitting status."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import compile_path

from sprouts_scan.errors import InputError, is_out_of_memory, out_of_memory

_STATUS_OF_CODE = {"too_large": 413, "not_an_image": 415, "not_a_video": 415, "out_of_memory": 503}
# More faults than this in one message help nobody.
_FAULTS_TOLD = 3


class Refusal(HTTPException):
    """A request that is not carried out. `code` is for programs, `message` for people."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, message, headers)
        self.code = code

    def response(self) -> Response:
        # ASCII escapes, because a message may quote text that is not valid Unicode.
        body = json.dumps(InputError(self.code, self.detail).to_json())
        return Response(body, self.status_code, self.headers, "application/json")


def not_found(what: str) -> Refusal:
    return Refusal(404, "not_found", f"There is no such {what}. It may have been deleted.")


def report_errors(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, InputError, MemoryError, Exception):
        app.add_exception_handler(kind, _report)


async def _report(request: Request, error: Exception) -> Response:
    response = as_refusal(error).response()
    if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        # The router names only the methods of the first route with this path.
        for template, operations in request.app.openapi()["paths"].items():
            if compile_path(template)[0].match(request.scope["path"]):
                response.headers["Allow"] = ", ".join(operations).upper()
    return response


def as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case InputError():
            return Refusal(_STATUS_OF_CODE.get(error.code, 422), error.code, error.message)
        case RequestValidationError():
            faults = (
                f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))[:80]}: {fault['msg']}."
                for fault in error.errors()[:_FAULTS_TOLD]
            )
            return Refusal(422, "bad_field", " ".join(faults))
        case HTTPException():
            code = HTTPStatus(error.status_code).phrase.lower().replace(" ", "_")
            return Refusal(error.status_code, code, str(error.detail), error.headers)
    if is_out_of_memory(error):
        return as_refusal(out_of_memory())
    return Refusal(500, "internal_error", "The referee failed on this request. Try another photo.")
