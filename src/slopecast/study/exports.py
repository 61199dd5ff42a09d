"""One site against a file: whether the file is another export of it, and the site's keys if so."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.clean import overlap
from slopecast.records.clean.union import comparable, union
from slopecast.records.clock import Clock
from slopecast.records.export import Export
from slopecast.records.io import columns
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import read_movement, stations
from slopecast.records.repairs import Repairs
from slopecast.records.site import KEYS_OF_A_FILE, MOVEMENT_KEYS, Site, each, entries, setting
from slopecast.study import file_keys, history
from slopecast.study.file_keys import Keys, without
from slopecast.study.raw_files import continues

SELECTING_KEYS = ("station_column", "station", *MOVEMENT_KEYS)


def series_name(keys: Keys) -> str:
    """What tells a series from the others of its file, whatever its unit or its case."""
    has_column = keys.get("displacement_column") or keys.get("north_column")
    return columns.own_name(keys).casefold() if has_column else ""


@dataclass(frozen=True)
class Pairing:
    """A site, and the series of a given file that may continue it."""

    old: Keys
    """The site as it stands."""
    new: Keys
    """The keys that read the given file alone."""
    given: Keys
    same_series: bool
    """Whether the file calls the series what the site's files call it."""
    sources: Sources

    @classmethod
    def of(cls, old: Keys, given: Keys, sources: Sources) -> Self | None:
        """Pair the site with the series of its name, or else with the file's only one."""
        carried, previous = file_keys.newest_alone(old), None
        with suppress(SlopecastError):  # then the given keys may be what mends it
            previous = file_keys.read_newest("file", carried, sources)
            selecting = {x: previous.keys[x] for x in SELECTING_KEYS if previous.keys.get(x)}
            carried = selecting | carried
        name = series_name(carried)
        if not continues(Path(given["file"]), Path(carried["file"])):
            carried = without(carried, "same_zero")
        carried, table = file_keys.keys_that_fit("file", carried, given, sources)
        column = columns.station_column(table, Site.checked(carried | given))
        if not column or carried.get("station") not in columns.station_rows(table, column):
            carried = without(carried, "station")
        found = list(stations(Site.checked(carried | given), sources).values())
        named = [keys for keys in found if series_name(keys) == name]
        if len(named or found) != 1:
            return None
        chosen = without(given, *SELECTING_KEYS) | (named or found)[0]
        new = file_keys.settled("file", carried, chosen, previous, sources)
        return cls(old, new, without(given, *SELECTING_KEYS), bool(named), sources)

    @property
    def series(self) -> tuple:
        """What selects the series in the given file."""
        return tuple(self.new.get(key) for key in ("sheet", *SELECTING_KEYS[1:]))

    @cached_property
    def same_file(self) -> bool:
        """Whether the given file begins with all of one that the site reads."""
        return any(continues(Path(self.given["file"]), Path(x)) for x in each(self.old["file"]))

    @cached_property
    def own(self) -> pd.DataFrame:
        """The given file's readings."""
        return overlap.positions(union(self._own_exports, Repairs()))

    @cached_property
    def _own_exports(self) -> list[Export]:
        return read_movement(Site.checked(self.new), self.sources, Repairs())

    @cached_property
    def _exports(self) -> list[Export]:
        site = Site.checked(
            self._with_history(self.new, without(self.given, "rain_file", "level_file"))
        )
        return comparable(read_movement(site, self.sources, Repairs()), Repairs())

    @cached_property
    def sides(self) -> list[pd.DataFrame]:
        """The earlier readings and the given ones, in one form; without earlier ones, nothing."""
        count = len(self._own_exports)
        parts = [self._exports[:-count], self._exports[-count:]]
        return [overlap.positions(union(x, Repairs())) for x in parts] if parts[0] else []

    @cached_property
    def overlap(self) -> overlap.Overlap | None:
        """How the two compare where they overlap."""
        return overlap.compare(*self.sides) if self.sides else None

    def check_seams(self, slug: str) -> None:
        """Ask about a step that only the joining of the files would put into the record."""
        site = Site.checked(self.new | history.declarations(self.old, self.given))
        read_before = self.same_file and not set(self.given) & set(KEYS_OF_A_FILE["file"])
        if read_before or site.same_zero or not self.sides or self._exports[-1].site.increments:
            return
        whole = union(self._exports, Repairs())
        joined, clock = overlap.positions(whole), Clock(bool(whole.keys["time_unit"]))
        declared = {joined.index.searchsorted(clock.moment(time)) for time, _ in site.offsets}
        for seam in overlap.seams(joined, self.sides[1]):
            step = None if seam in declared else overlap.unexplained_step(joined, seam, self.sides)
            if step is None or _restarts_at_zero(joined, seam, step):
                continue
            time = joined.index[seam]
            shown = f"{time.timestamp():.0f}" if clock.elapsed else f"'{time}'"
            shown = shown.replace(" 00:00:00", "")
            measurable = self.overlap and self.overlap.same_course
            moved = "--no-same-zero" if measurable else f"--offsets {shown}"
            raise SlopecastError(
                f"{self.given['file']}: joined to site {slug}, it makes a step of {step:,.0f} mm "
                f"at {shown}; if its zero has moved give {moved}, if the step is real "
                f"{setting('same_zero')}, if its unit differs --unit, or drop the earlier files "
                "with --replace"
            )

    def updated(self, *, replace: bool) -> Keys:
        """The site's keys with the given files added, or with them in place of the earlier ones."""
        keys = file_keys.with_drivers(self.old, self.new, self.given, self.sources)
        old = without(self.old, *(key for key in KEYS_OF_A_FILE if key in self.given))
        site = self._with_history(keys, self.given, old if replace else self.old)
        site |= history.declarations(self.old, self.given)
        for file_key in KEYS_OF_A_FILE:
            if file_key in self.given:
                site = history.without_superseded(file_key, site, self.sources)
        return site | history.slower_gauge(keys, self.given, self.sources)

    def _with_history(self, new: Keys, given: Keys, old: Keys | None = None) -> Keys:
        old = old or self.old
        site = file_keys.with_history(old, new, given, self.sources)
        if len(each(site["file"])) > 1 and self._counts_the_other_way():
            *earlier, newest = entries(site["file"])
            site["file"] = [*({"sign": old["sign"]} | entry for entry in earlier), newest["path"]]
        return site

    def _counts_the_other_way(self) -> bool:
        """Whether a new sign is the given file's alone, and no correction of the site's."""
        if not self.old.get("sign") or self.given.get("sign") != -self.old["sign"]:
            return False
        earlier = file_keys.read_newest("file", file_keys.newest_alone(self.old), self.sources)
        nets = [x.iloc[:, 0].diff().sum() for x in (overlap.positions(earlier), self.own)]
        return bool(nets[0] * nets[1] < 0)


def _restarts_at_zero(joined: pd.DataFrame, seam: int, step: float) -> bool:
    """A counter that starts again from zero is a restart, which cleaning takes out and lists."""
    one_axis = joined.shape[1] == 1
    near_zero = min(step / 50, overlap.LEAST_SHIFT_MM)
    return one_axis and abs(joined.iat[seam, 0]) < near_zero
