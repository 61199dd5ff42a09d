# The public sites that `make field` runs. Files are named as in the folder of public records.
bazimen-zg111:
  label: Bazimen ZG111
  file: bazimen/zg111.xlsx
  displacement_column: Total
  unit: mm
  rain_column: Rainfall
  rain_unit: mm
  level_column: Reservoir
  interval: 1 month
  sign: 1
  validation_from: '2009-01-01'
  test_from: '2010-01-01'
bazimen-zg110:  # its file has no public address, so it runs only where the folder has it
  label: Bazimen ZG110
  file: bazimen/both_stations.csv
  displacement_column: ZG110_mm
  rain_column: rain_mm
  level_column: rwl_mean_m
  interval: 1 month
  sign: 1
  validation_from: '2009-01-01'
  test_from: '2010-01-01'
qili:  # split as `slopecast add` splits it
  label: Qili
  file: qili/qili.xlsx
  displacement_column: SD (mm)
  rain_column: RL (mm/d)
  level_column: false
  missing: [6.42]  # a fill in the rain, on 56 days
  interval: 1 day
  sign: 1
  validation_from: '2017-03-19'
  test_from: '2017-08-10'
  train_until: '2017-05-29'
  window: 19
cleveland-e2b:
  label: Cleveland Corral E2_B
  file: cleveland_corral/CCmiddle_daily_2002_2018.csv
  displacement_column: mid_downslope_extensometer_cm_mid_E2_B
  rain_column: mid_precipitation_mm_mid_R
  rain_kind: counter
  level_column: mid_deep_open_tube_piezometer_cm_mid_P2
  interval: 1 day
  sign: 1
  train_until: '2005-09-30'
  window: 19
stampa-block4a:
  label: Stampa block 4a
  file: stampa/stampa.csv
  displacement_column: block4a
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
  train_until: '2022-03-31'
  window: 19
kabasan:
  label: Mount Kaba-san
  file: mount_kabasan/complete_period.csv
  displacement_column: Ext.3_corr_(m)
  interval: 1 second
  sign: 1
  end: 24629  # later readings are not ground motion
  train_until: 10000
  window: 48
  failed_at: 24628
