"""The levels of a slope's stations through time, as a figure for its notebook."""

from matplotlib.figure import Figure

from slopecast.reporting.slope.page import drawn_stations
from slopecast.reporting.timeline import timeline_figure
from slopecast.watch.slope import Slope

MOST_STRIPS = 12


def levels_figure(slope: Slope) -> Figure | None:
    """The leading station's displacement over a strip for each of the worst stations."""
    stations = drawn_stations(slope)[:MOST_STRIPS]
    if not stations:
        return None
    lead = stations[0][1]
    strips = {
        label: status.warnings["level"]
        .astype(float)
        .reindex(lead.record.time, method="ffill", tolerance=0.99 * status.record.interval)
        for label, status in stations
    }
    return timeline_figure(lead.record, strips, lead.train_until)
