from slopecast.study.params_file import with_sites

BEFORE = """\
# top
sites:
  a:  # the crown
    file: a.csv  # from Kari
    exclude:
      - ['2020-01-01', '2020-02-01']  # snow

# the lists
forecasting_sites: []
warning_sites:
  - a

# the rest
outlook:
  horizon: null  # automatic
"""
AFTER = """\
# top
sites:
  a:  # the crown
    file: a2.csv # from Kari
    exclude:
      - ['2020-01-01', '2020-02-01']  # snow
    train_until: '2021-01-01'
    window: 19
  b:
    label: 'no: # comment'
    file: b.csv
    train_until: '2021-01-01'
    window: 19

# the lists
forecasting_sites: []
warning_sites:
  - a
  - b

# the rest
outlook:
  horizon: null  # automatic
"""


def test_comments_stay_in_their_places(tmp_path):
    (tmp_path / "params.yaml").write_text(BEFORE)
    split = {"train_until": "2021-01-01", "window": 19}
    sites = {
        "a": {"file": "a2.csv", "exclude": [["2020-01-01", "2020-02-01"]], **split},
        "b": {"label": "no: # comment", "file": "b.csv", **split},
    }
    assert with_sites(tmp_path / "params.yaml", sites, {"b": ["warning_sites"]}) == AFTER
