"""What both boards' configs say about a matrix."""

from typing import Annotated, Literal

from pydantic import Field

from luxhw.fields import AnyCase, Fraction, Number, Section, Whole

Side = Annotated[Whole, Field(ge=1, le=32)]


class Matrix(Section):
    width: Side = 16
    height: Side = 16
    brightness: Fraction = 0.3
    max_milliamps: Annotated[Whole, Field(ge=100, le=60_000)] = 1500
    gamma: Annotated[Number, Field(ge=1, le=3)] = 2.2
    wiring: Annotated[Literal["serpentine", "progressive"], AnyCase] = "serpentine"
    pitch_mm: Annotated[Number, Field(ge=2, le=100)] = 10.0
