"""The arrays of a drawing, annotated so that pydantic can store them as lists and check them on the way in."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from sprouts_scan.polyline import Homography, Points

# Far outside any photo. Beyond it, tracing a line point by point would exhaust the memory.
FARTHEST_PX = 1e6


@dataclass(frozen=True)
class _Rows:
    columns: int
    fewest: int
    most: int | None = None
    largest: float = FARTHEST_PX

    def __get_pydantic_core_schema__(self, *_: object) -> Any:
        from pydantic_core import core_schema

        number = core_schema.float_schema(ge=-self.largest, le=self.largest, allow_inf_nan=False)
        row = core_schema.list_schema(number, min_length=self.columns, max_length=self.columns)
        return core_schema.no_info_after_validator_function(
            np.array,
            core_schema.list_schema(row, min_length=self.fewest, max_length=self.most),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda rows: np.asarray(rows).tolist()
            ),
        )


Polyline = Annotated[Points, _Rows(columns=2, fewest=2)]
Mark = Annotated[Points, _Rows(columns=2, fewest=1)]
Corners = Annotated[Points, _Rows(columns=2, fewest=4, most=4)]
Transform = Annotated[Homography, _Rows(columns=3, fewest=3, most=3, largest=np.inf)]
