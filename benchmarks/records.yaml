# Every public displacement series besides those of src/slopecast/pipeline/field.yaml.
# Files are named as in the folder of public records.
bazimen-zg110:
  label: Bazimen ZG110
  file: bazimen/both_stations.csv
  displacement_column: ZG110_mm
  rain_column: rain_mm
  level_column: rwl_mean_m
  interval: 1 month
  sign: 1

cleveland-e1: &middle
  label: Cleveland Corral E1
  file: cleveland_corral/CCmiddle_daily_1997_2002.csv
  displacement_column: mid_upslope_extensometer_cm_mid_E1
  rain_column: mid_precipitation_mm_mid_R
  rain_kind: counter
  level_column: mid_deep_open_tube_piezometer_cm_mid_P2
  interval: 1 day
  sign: 1
cleveland-e2a:
  <<: *middle
  label: Cleveland Corral E2_A
  displacement_column: mid_downslope_extensometer_cm_mid_E2_A

cleveland-e5a: &toe
  label: Cleveland Corral E5_A
  file: cleveland_corral/CCtoe_daily_2001_2017.csv
  displacement_column: toe_extensometerA_cm_toe_E5_A
  end: '2005-03-28'  # each sensor replaced the one before
  rain_file: cleveland_corral/CCmiddle_daily_2002_2018.csv
  rain_column: mid_precipitation_mm_mid_R
  rain_kind: counter
  level_column: toe_shallow_piezometerA_cm_toe_P7_A
  interval: 1 day
  sign: 1
cleveland-e5b:
  <<: *toe
  label: Cleveland Corral E5_B
  displacement_column: toe_extensometerB_cm_toe_E5_B
  level_column: toe_shallow_piezometerB_cm_toe_P7_B
  end: '2006-10-11'
cleveland-e5c:
  <<: *toe
  label: Cleveland Corral E5_C
  displacement_column: toe_extensometerC_cm_toe_E5_C
  level_column: toe_shallow_piezometerB_cm_toe_P7_B
  end: null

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

chambon:
  label: Chambon C15
  file: chambon/chambon.xlsx
  time_column: Dates
  displacement_column: C15 _dxy_mm
  interval: 1 day
  sign: 1
  failed_at: '2015-07-04 17:00'  # when a rupture was declared; press reports, good to a day or two
qili:
  label: Qili
  file: qili/qili.xlsx
  displacement_column: SD (mm)
  rain_column: RL (mm/d)
  level_column: false
  missing: [6.42]  # a fill in the rain, on 56 days
  interval: 1 day
  sign: 1
tp07:
  label: TP07
  file: tp07/displacement.xlsx
  displacement_column: TP07
  unit: mm
  rain_file: tp07/rainfall.xlsx
  rain_column: Rainfall(mm)
  sign: 1
