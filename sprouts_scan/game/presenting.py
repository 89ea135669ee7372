"""How results present themselves: as JSON, and as a picture in a notebook."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar

from sprouts_scan.errors import InputError

if TYPE_CHECKING:
    from sprouts_scan.game.schema import Model


class Reported:
    """Its JSON is the model of `game.schema` that `_schema_name` names, filled from its attributes."""

    _schema_name: ClassVar[str]

    def as_schema(self) -> Model:
        # Pydantic takes a tenth of a second to import, which a ruling in words should not wait for.
        from sprouts_scan.game import schema

        return getattr(schema, self._schema_name).model_validate(self)

    def to_json(self) -> dict[str, Any]:
        return self.as_schema().to_json()


class Displayed:
    """`render.results` knows its picture."""

    def _picture(self, suffix: str, move: int | None = None) -> bytes:
        # Callers ask the result itself, but drawing is a higher layer's job, so that layer is called by name.
        return resolve_name("sprouts_scan.render.results:picture_of")(self, suffix, move)

    def _repr_svg_(self) -> str | None:
        """None makes a notebook show the repr, as for a game that is too large to draw."""
        try:
            return self._picture(".svg").decode()
        except InputError:
            return None
