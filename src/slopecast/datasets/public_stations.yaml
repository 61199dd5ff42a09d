# The public stations that `make field` runs only as part of a slope.
stampa-base:
  label: Stampa base
  file: stampa/stampa.csv
  displacement_column: base
  unit: mm
  rain_column: precipitation
  rain_unit: mm
  interval: 1 day
  sign: 1
  exclude:  # filled by a third party with cubics, which use later readings
    - ['2021-02-01', '2021-02-27']
    - ['2022-02-12', '2022-02-27']
    - ['2022-06-11', '2022-06-21']
    - ['2022-08-21', '2022-09-02']

salmon-blkm: &salmon
  label: Salmon Falls BLKM
  file: salmon_falls/BLKM.csv
  azimuth: 275
  rain_file: salmon_falls/weather.txt
  rain_column: PRCP
  rain_unit: in
  interval: 1 day
salmon-ntoe:
  <<: *salmon
  label: Salmon Falls NTOE
  file: salmon_falls/NTOE.csv
  azimuth: 245
  start: '2017-02-06'  # the first solution is uncertain by 60 mm
salmon-stoe:
  <<: *salmon
  label: Salmon Falls STOE
  file: salmon_falls/STOE.csv
  azimuth: 222
salmon-base:  # the reference off the slide, seen along the slide's direction
  <<: *salmon
  label: Salmon Falls BASE
  file: salmon_falls/BASE.csv
