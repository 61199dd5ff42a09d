"""A study folder: its stages, its settings, and where each stage's files go."""

from dataclasses import dataclass
from functools import cached_property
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

    @classmethod
    def find(cls) -> Self:
        """The study that holds the working directory, if it suits the installed package."""
        root = find_root()
        if not is_current(root):
            raise SlopecastError("another version made this study; run `slopecast upgrade` in it")
        return cls(root)

    @cached_property
    def params(self) -> dict[str, Any]:
        """`params.yaml` as written, once all of it has passed the schema."""
        return self._checked[0]

    @property
    def settings(self) -> "Settings":
        """The same, typed."""
        return self._checked[1]

    @cached_property
    def _checked(self) -> tuple[dict[str, Any], "Settings"]:
        # Imported here since it is slow, and a stage starts its kernel first.
        from slopecast.pipeline.settings import Settings

        params = self._read("params.yaml")
        with naming("params.yaml"):
            return params, Settings.checked(params)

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
        return list(self.params.get(listing.strip("${}"), ())) if listing else [SUMMARY]

    def declared(self, stage: str, site: str) -> dict[str, Any]:
        """The settings that `dvc.yaml` declares for a stage, by their dotted names.

        `dvc.api.params_show` gives the same, but builds every site's stages to do so.
        """
        if site not in self.sites(stage):
            raise SlopecastError(f"params.yaml does not run {stage} on {site!r}")
        declared = {}
        for name in self._listed(stage, site, "params"):
            if name == "params.yaml":
                return self.params
            declared[name] = self.params
            for key in name.split("."):
                declared[name] = declared[name][key]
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

    def dependencies(self, stage: str) -> list[str]:
        """The files and folders on which a stage depends, with `SITE` for the site's name."""
        return self._listed(stage, "SITE", "deps")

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
            return read_yaml(self.root / name)


def read_yaml(path: Path) -> Any:
    """A YAML file's content, or one line on what is wrong with it."""
    try:
        return YAML(typ="safe").load(path)
    except YAMLError as error:
        raise SlopecastError(" ".join(str(error).split())) from None
    except OSError as error:
        raise SlopecastError(f"cannot be read ({error.strerror})") from None
