"""What `measure` found."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from ..._engine.dealing.blocks import block_size
from ..._engine.running.estimate import UNDEFINED, Estimate
from ..._engine.running.provenance import Provenance
from ..._support.checks import shown
from ..._support.migration import check_version
from ..._support.words import counted, listed
from .answers import UNNAMED, Name
from .sums import ExactSums

FEWEST_BLOCKS = 8  # for a standard error: with these, two of them cover 91% of runs, not 95%
PICKLE_VERSION = 1
_LISTED = 12  # the most keys that a repr shows, and the most cells of one key


class Estimates(Estimate):
    """What a `Measurement` gives: an `Estimate`, or for an array a NumPy array of them.

    A type checker cannot know which was measured, so this allows both uses: `.value` and
    `.standard_error`, or indexing and iterating. An array has `.value` and `.standard_error` too:
    arrays of floats of its shape, with NaN for None. This class is only for annotations, and has
    no instances.
    """

    if TYPE_CHECKING:

        @property
        def shape(self) -> tuple[int, ...]: ...
        def __getitem__(self, which: Any) -> "Estimates": ...
        def __iter__(self) -> Iterator["Estimates"]: ...
        def __len__(self) -> int: ...
        def __array__(self) -> NDArray[np.object_]: ...


class EstimateArray(np.ndarray[Any, Any]):
    """An array of `Estimate`s, with their attributes as arrays. Users' pickles name this class."""

    @property
    def value(self) -> NDArray[np.float64]:
        return np.array([cell.value for cell in self.flat], np.float64).reshape(self.shape)

    @property
    def standard_error(self) -> NDArray[np.float64]:
        return np.array([cell.standard_error for cell in self.flat], np.float64).reshape(self.shape)

    def __array_wrap__(self, array: Any, *_: Any, **__: Any) -> Any:
        """What NumPy computes from estimates, such as a comparison, is a plain array or scalar."""
        return np.asarray(array)[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))


@dataclass(frozen=True, repr=False)
class Measurement(Provenance):
    """What `measure` found.

    `ratio`, `per_round` and `per_shoe` give an `Estimate`, or an array of them for an array. Its
    standard error is None with fewer than eight blocks of shoes: 8,192 shoes by default.

    Attributes:
        shoes: The shoes dealt.
        rounds: The rounds in them.
        totals: By key, the sum of each number or array that the function returned.
        seed: The seed given, or the one that was drawn.
        start: The index of the first shoe.
        procedure: How the shoes were dealt.
        stream: The version of the shuffle that turns a seed into shoes.
        kernel: This machine's kernel. Every kernel gives the same result.
        partial: Whether the run was cut short.
    """

    shoes: int
    rounds: int
    totals: dict[str | int, Any] = field(compare=False)
    _shoes: ExactSums
    _rounds: ExactSums
    _sums: dict[Name, ExactSums]

    def ratio(self, top: str | int, bottom: str | int) -> Estimates:
        """One total over another. Arrays broadcast, and over a total of 0 the value is None.

        Args:
            top: The numerator's key in `totals`.
            bottom: The denominator's key.
        """
        return self._estimates(self._find(top), self._find(bottom))

    def per_round(self, name: str | int = UNNAMED) -> Estimates:
        """A total over the rounds dealt.

        Args:
            name: Its key in `totals`. Leave it out if the function returned no dict.
        """
        return self._estimates(self._find(name), self._rounds)

    def per_shoe(self, name: str | int = UNNAMED) -> Estimates:
        """A total over the shoes dealt.

        Args:
            name: Its key in `totals`. Leave it out if the function returned no dict.
        """
        return self._estimates(self._find(name), self._shoes)

    def _find(self, name: Name) -> ExactSums:
        if name not in self._sums:
            raise KeyError(f"{shown(name)} was not measured; there are {shown(list(self._sums))}")
        return self._sums[name]

    def _estimates(self, top: ExactSums, bottom: ExactSums) -> Estimates:
        try:
            found = np.empty(np.broadcast_shapes(top.shape, bottom.shape), object)
        except ValueError:
            raise ValueError(
                f"a total of shape {top.shape} cannot be divided by one of shape {bottom.shape}"
            ) from None
        places = max(top.places, bottom.places)
        tops, bottoms = np.broadcast_arrays(
            *(np.moveaxis(sums.at(places), 0, -1) for sums in (top, bottom))
        )
        shares = self._shoes.at(0).astype(np.float64) / self.shoes
        enough = self.shoes >= FEWEST_BLOCKS * block_size(self.procedure)
        for cell in np.ndindex(found.shape):
            found[cell] = _ratio(tops[cell], bottoms[cell], shares if enough else None)
        return cast(Estimates, found.view(EstimateArray)[()])

    def __repr__(self) -> str:
        totals = [f"{shown(name)}: {_brief(total)}" for name, total in self.totals.items()]
        return (
            f"<{self._title()}: {counted(self.rounds, 'round')} from "
            f"{counted(self.shoes, 'shoe')} of seed {self.seed}; {listed(totals, _LISTED)}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self)} | {
            "version": PICKLE_VERSION,
            "_shoes": self._shoes.pack(),
            "_rounds": self._rounds.pack(),
            "_sums": {name: sums.pack() for name, sums in self._sums.items()},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("a measurement", state.pop("version"), PICKLE_VERSION)
        vars(self).update(
            state,
            _shoes=ExactSums.unpack(state["_shoes"]),
            _rounds=ExactSums.unpack(state["_rounds"]),
            _sums={name: ExactSums.unpack(sums) for name, sums in state["_sums"].items()},
        )


def _ratio(tops: Any, bottoms: Any, shares: Any) -> Estimate:
    """A ratio and its standard error, from each batch's top, bottom and share of the shoes.

    A batch pulls the ratio towards itself, which shrinks its squared residual by its share.
    """
    top, bottom = tops.sum(), bottoms.sum()
    if not bottom:
        return UNDEFINED
    if shares is None or np.count_nonzero(bottoms) < 2:
        return Estimate(top / bottom, None)
    residuals = ((tops * bottom - bottoms * top) / bottom**2).astype(np.float64)
    return Estimate(top / bottom, float(np.hypot.reduce(residuals / np.sqrt(1 - shares))))


def _brief(total: Any) -> str:
    if not isinstance(total, np.ndarray):
        return shown(total)
    return shown(total.tolist(), 120) if total.size <= _LISTED else f"array of shape {total.shape}"
