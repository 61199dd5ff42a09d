# Every setting of this study. docs/settings.md explains them, and docs/files.md a site's keys.
# Quote dates: DVC cannot read bare ones.

sites:
  baijiabao-sim:
    simulate: baijiabao
    validation_from: '2016-07-01'
    test_from: '2019-03-01'
  zhongma-sim:
    simulate: zhongma
    train_until: '2021-02-22'
    window: 48
  shangmao-sim:
    simulate: shangmao
    train_until: '2022-05-21'
    window: 48

# Which sites run paper 1 and paper 2. Every site gets its record, triggers and outlook.
forecasting_sites: [baijiabao-sim]
warning_sites: [zhongma-sim, shangmao-sim]

decomposition:
  wavelet: db4
  wavelet_levels: 1
  modes: 3
  bandwidth_penalty: 2000.0  # VMD's alpha: larger gives a smoother trend
  window: 240                # most readings in one decomposition

trend:
  alpha: null  # null: fitted
  gamma: null

training:  # shared by the stages periodic and rivals
  target: change  # or level, of the periodic part
  horizon: 3
  refit_every: 12
  history: 500
  validation_share: 0.25

periodic:
  neurons: 12
  ridge: 0.1
  swarm:
    particles: 30
    iterations: 60
    inertia: 0.729
    cognitive: 1.494
    social: 1.494
  seed: 0

rivals:
  swarm:  # LSSVM's, which has only two numbers to find
    particles: 15
    iterations: 20
    inertia: 0.729
    cognitive: 1.494
    social: 1.494
  widths: [8, 32]  # CNN-GRU's, as are the next three
  epochs: 400
  patience: 60
  learning_rate: 0.01
  seed: 0

comparison:
  peers: []  # auto-ets and chronos-2, with the `peers` extra

triggers:
  resamples: 499
  significance: 0.05
  longest_rain_days: 90
  seed: 0

clustering:
  step: 2
  acceleration: false
  states: null  # null: K at the elbow
  most_states: 10
  seed: 0

classification:
  changes: latest         # or first: which 18 of the window
  changes_from: previous  # or start: the reading that each is measured from
  grey_resolution: 0.5
  grey_minimum: 0.6
  test_share: 0.3
  epochs: 300   # the paper: 1500
  patience: 45  # the paper: 100
  dropout: 0.5
  resnet: {depth: 4, learning_rate: 0.01, batch_size: 32, optimizer: adam}
  mlp: {depth: 3, learning_rate: 0.01, batch_size: 32, optimizer: adam}
  lenet: {depth: 5, learning_rate: 0.001, batch_size: 32, optimizer: adam}
  search:
    draws: 0  # 0: the networks above, which are the paper's winners; the paper drew 20
    folds: 5
    drop_early: true
  seed: 0

threshold_comparison:
  event_mm_per_day: 4.4  # a spell of movement that reaches this speed is an event

outlook:
  horizon: null  # intervals ahead; null: follows from the record
  as_of: null    # null: the last reading
