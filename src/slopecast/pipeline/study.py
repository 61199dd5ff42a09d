"""A study folder: its stages, its settings, and where each stage's files go."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ruamel.yaml import YAML, YAMLError

from slopecast.errors import SlopecastError, naming
from slopecast.pipeline.template import is_current

if TYPE_CHECKING:
    from slopecast.pipeline.settings import Settings

SUMMARY = "summary"
"""The one stage that belongs to no site. Its reports go where a site of that name's would."""
FINGERPRINTS = "fingerprints"
"""The one stage of slopecast's that has no notebook."""
WRITES_VARIABLE = "SLOPECAST_STAGE_WRITES"
"""Set only by `slopecast stage`. Without it a notebook writes nothing, whatever it is given."""
FIELD_STUDY, FIELD_REPORTS = Path(".field"), Path("reports", "field")
"""The study that `make field` runs on the public records, and where it copies its reports."""


def find_root() -> Path:
    """The top folder of the study that holds the working directory."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "dvc.yaml").exists() and (folder / "params.yaml").exists():
            return folder
    raise SlopecastError("this folder is in no study; make one with `slopecast init DIR`")


@dataclass(frozen=True)
class Study:
    """A folder with `dvc.yaml`, `params.yaml`, the notebooks, data and reports."""

    root: Path
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Settings that stand in for those of `params.yaml`, by section."""

    @classmethod
    def find(cls, overrides: Mapping[str, Any] | None = None) -> Self:
        """The study that holds the working directory, if it suits the installed package."""
        root = find_root()
        if Path.cwd().is_relative_to(root / FIELD_REPORTS):
            root /= FIELD_STUDY
            if not root.is_dir():
                raise SlopecastError("the public records are not here; run `make field` first")
        if not is_current(root):
            raise SlopecastError("another version made this study; run `slopecast upgrade` in it")
        return cls(root, overrides or {})

    @cached_property
    def written(self) -> dict[str, Any]:
        """`params.yaml` as written, unchecked and without the overrides."""
        return self._read("params.yaml")

    @property
    def params(self) -> dict[str, Any]:
        """`params.yaml` with the overrides, once all of it has passed the schema."""
        return self._checked[0]

    @property
    def settings(self) -> "Settings":
        """The same, typed."""
        return self._checked[1]

    @cached_property
    def _checked(self) -> tuple[dict[str, Any], "Settings"]:
        # Imported here since it is slow, and the command that runs a stage has no need of it.
        from slopecast.pipeline.settings import Settings
        from slopecast.schema import merged

        written = self.written
        with naming("params.yaml"):
            settings = Settings.checked(written)
        params = merged(written, self.overrides)
        with naming("params"):
            return params, settings if params == written else Settings.checked(params)

    @cached_property
    def stages(self) -> dict[str, Any]:
        """The stages of `dvc.yaml` that run a notebook, before their sites are filled in."""
        return {
            name: stage
            for name, stage in self._read("dvc.yaml")["stages"].items()
            if name != FINGERPRINTS and "slopecast stage" in stage.get("do", stage).get("cmd", "")
        }

    def sites(self, stage: str) -> list[str]:
        """The sites that run a stage."""
        if stage not in self.stages:
            raise SlopecastError(
                f"no stage is called {stage!r}; there are {', '.join(self.stages)}"
            )
        listing = self.stages[stage].get("foreach")
        params = self.params if self.overrides else self.written
        return list(params.get(listing.strip("${}")) or ()) if listing else [SUMMARY]

    def setting_names(self, stage: str, site: str) -> list[str]:
        """The dotted names of the settings that `dvc.yaml` declares for a stage."""
        if site not in self.sites(stage):
            raise SlopecastError(f"params.yaml does not run {stage} on {site!r}")
        names = self._listed(stage, site, "params")
        return list(self.written) if "params.yaml" in names else names

    def declared(self, stage: str, site: str) -> dict[str, Any]:
        """Those settings, nested as in `params.yaml`.

        `dvc.api.params_show` gives the same, but builds every site's stages to do so.
        """
        declared: dict[str, Any] = {}
        for name in self.setting_names(stage, site):
            *sections, key = name.split(".")
            source, target = self.params if self.overrides else self.written, declared
            for section in sections:
                source, target = source.get(section, {}), target.setdefault(section, {})
            if key in source:
                target[key] = source[key]
        return declared

    def notebook(self, stage: str) -> Path:
        """The stage's source notebook."""
        return next((self.root / "notebooks").glob(f"[0-9][0-9]_{stage}.ipynb"))

    def report(self, site: str) -> Path:
        """The folder of a site's executed notebooks, figures, tables and metrics."""
        return self.root / "reports" / site

    def interim(self, stage: str, site: str) -> Path:
        """The folder of what a stage hands to later ones."""
        return self.root / "data" / "interim" / site / stage

    def dependencies(self, stage: str, site: str) -> list[str]:
        """The files and folders on which a stage depends."""
        return self._listed(stage, site, "deps")

    def outputs(self, stage: str, site: str) -> list[Path]:
        """The files and folders that DVC expects a stage to leave."""
        kinds = ("outs", "metrics", "plots")
        return [self.root / name for kind in kinds for name in self._listed(stage, site, kind)]

    def _listed(self, stage: str, site: str, kind: str) -> list[str]:
        entries = self.stages[stage].get("do", self.stages[stage]).get(kind, [])
        names = [entry if isinstance(entry, str) else next(iter(entry)) for entry in entries]
        return [name.replace("${item}", site).replace("${key}", site) for name in names]

    def _read(self, name: str) -> dict[str, Any]:
        with naming(name):
            content = read_yaml(self.root / name)
            if not isinstance(content, dict):
                raise SlopecastError("is empty or damaged; restore it with git")
            return content


def read_yaml(path: Path) -> Any:
    """A YAML file's content, or one line on what is wrong with it."""
    try:
        return deepcopy(_parsed(path.read_bytes()))
    except YAMLError as error:
        raise SlopecastError(" ".join(str(error).split())) from None
    except OSError as error:
        raise SlopecastError(f"cannot be read ({error.strerror})") from None


@lru_cache(maxsize=4)
def _parsed(text: bytes) -> Any:
    return YAML(typ="safe").load(text)
