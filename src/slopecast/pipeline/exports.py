"""One site against a file: whether the file is another export of it, and the site's keys if so."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.pipeline import file_keys
from slopecast.pipeline.file_keys import Keys, without
from slopecast.pipeline.raw_files import continues
from slopecast.records.clean import overlap
from slopecast.records.clean.interval import parse_interval, regular_interval, spell_interval
from slopecast.records.clean.union import comparable, union
from slopecast.records.clock import Clock
from slopecast.records.export import Export
from slopecast.records.io import columns
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import apart, read_driver, read_movement, stations
from slopecast.records.repairs import Repairs
from slopecast.records.site import KEYS_OF_A_FILE, MOVEMENT_KEYS, Site, each, entries, setting

SELECTING_KEYS = ("station_column", "station", *MOVEMENT_KEYS)
_GATHERED_KEYS = ("offsets", "exclude", "missing")
"""What these say of earlier readings still holds when a later export brings more."""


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
            carried = {
                x: previous.keys[x] for x in SELECTING_KEYS if previous.keys.get(x)
            } | carried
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
        site = Site.checked(self._gathered(self.new))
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
            shown = (
                f"{time.timestamp():.0f}" if clock.elapsed else f"'{time}'".replace(" 00:00:00", "")
            )
            moved = (
                "--no-same-zero"
                if self.overlap and self.overlap.same_course
                else f"--offsets {shown}"
            )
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
        site = self._gathered(site)
        for file_key in KEYS_OF_A_FILE:
            if file_key in self.given:
                site = self._without_superseded(file_key, site)
        return site | self._slower_gauge(keys)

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

    def _gathered(self, site: Keys) -> Keys:
        """With the same file again, the given lists replace the site's: that corrects them."""
        if self.same_file and Path(self.given["file"]).stat().st_size in map(
            _size, each(self.old["file"])
        ):
            return site
        was = Site.checked(self.old).model_dump(mode="json", include=set(_GATHERED_KEYS))
        lists = {key: was[key] + self.given[key] for key in _GATHERED_KEYS if key in self.given}
        by_time = {key: {str(np.ravel(x)[0]): x for x in both} for key, both in lists.items()}
        return site | {key: list(latest.values()) for key, latest in by_time.items()}

    def _without_superseded(self, file_key: str, site: Keys) -> Keys:
        """Stop naming the earlier files of which the given one holds every reading."""
        *earlier, newest = entries(site[file_key])
        checked, driver = Site.checked(site), file_key.removesuffix("_file")
        if not earlier or not (file_key == "file" or apart(driver, checked)):
            return site

        def held(entry: Keys) -> list[pd.DataFrame]:
            alone = checked.model_copy(update={file_key: (entry,)})
            drivers = [driver] if file_key != "file" else []
            drivers += [
                x for x in ("rain", "level") if file_key == "file" and _on_a_sheet(x, alone)
            ]
            found = [read_driver(x, alone, self.sources, Repairs()) for x in drivers]
            found += [read_movement(alone, self.sources, Repairs())] if file_key == "file" else []
            return [export.values for exports in found for export in exports]

        latest = pd.concat(held(newest)).groupby(level=0).last()
        needed = [x for x in earlier if not all(_holds(latest, part) for part in held(x))]
        if needed and len(needed) < len(earlier) and file_key == "file":
            union(self._exports, repairs := Repairs())
            needed = (
                earlier if len(repairs.times("shift")) else needed
            )  # they tie the zeros together
        return file_keys.with_paths(site | {file_key: [*needed, newest]}, str)

    def _slower_gauge(self, keys: Keys) -> Keys:
        """Totals for longer intervals than the site's would never make up a whole row."""
        file_key = "rain_file" if "rain_file" in keys else "file"
        if (
            "rain_interval" in self.given
            or "rain_interval" not in keys
            or file_key not in self.given
        ):
            return {}
        if not keys.get("rain_column") or keys.get("rain_kind") in ("events", "tips"):
            return {}
        rain = file_keys.read_newest(file_key, keys, self.sources).values.get("rain_column")
        every = None if rain is None or rain.count() < 8 else regular_interval(rain.dropna().index)
        slower = every and every > parse_interval(keys["rain_interval"])
        return {"rain_interval": spell_interval(every)} if slower else {}


def _size(path: str) -> int | None:
    return Path(path).stat().st_size if Path(path).exists() else None


def _on_a_sheet(driver: str, site: Site) -> bool:
    return apart(driver, site) and not getattr(site, f"{driver}_file")


def _holds(latest: pd.DataFrame, earlier: pd.DataFrame) -> bool:
    return not (earlier.notna() & latest.reindex_like(earlier).isna()).any(axis=None)


def _restarts_at_zero(joined: pd.DataFrame, seam: int, step: float) -> bool:
    """A counter that starts again from zero is a restart, which cleaning takes out and lists."""
    return joined.shape[1] == 1 and abs(joined.iat[seam, 0]) < min(
        step / 50, overlap.LEAST_SHIFT_MM
    )
