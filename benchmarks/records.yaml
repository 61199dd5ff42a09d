# Every public displacement series besides those of src/slopecast/datasets/public_*.yaml.
# Files are named as in the folder of public records.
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

chambon:
  label: Chambon C15
  file: chambon/chambon.xlsx
  time_column: Dates
  displacement_column: C15 _dxy_mm
  interval: 1 day
  sign: 1
  failed_at: '2015-07-04 17:00'  # when a rupture was declared; press reports, good to a day or two
tp07:
  label: TP07
  file: tp07/displacement.xlsx
  displacement_column: TP07
  unit: mm
  rain_file: tp07/rainfall.xlsx
  rain_column: Rainfall(mm)
  sign: 1
