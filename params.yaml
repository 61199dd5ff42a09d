# Every setting of this study, at its default. `slopecast add --help` explains a site's keys.
# Quote dates: DVC cannot read bare ones.

sites:
  baijiabao-sim:
    simulate: baijiabao
    validation_from: '2016-07-01'
    test_from: '2019-03-01'
  zhongma-sim:
    simulate: zhongma
    noise_mm: 0.5  # assumed: the paper says only that it chose a quiet station here
    train_until: '2021-02-22'
    window: 48
  shangmao-sim:
    simulate: shangmao
    noise_mm: 2.0  # assumed: a noisy station, for contrast
    train_until: '2022-05-21'
    window: 48

# Groups of sites that are watched as one, such as {north-cut: {sites: [g1, g2], confirm: 2}}.
slopes: {}
# Sites that get no stages of their own, only a place in their slope's report.
stations: {}

# Which sites run paper 1 and paper 2. Every site gets its record, triggers and outlook.
forecasting_sites: [baijiabao-sim]
warning_sites: [zhongma-sim, shangmao-sim]

# Each part of paper 1's hybrid also takes a function of your own, as models.FILE:NAME.
decomposition:
  denoiser: wavelet          # or none
  method: vmd                # or emd, ceemdan, stl, hp, moving-average, none
  wavelet: coif1
  wavelet_levels: 2          # 0: no denoising
  wavelet_rule: garrote      # or hard, soft; zero drops the details whole
  wavelet_threshold: sure    # or universal, which takes more away
  modes: 3
  bandwidth_penalty: 2000.0  # VMD's alpha: larger gives a smoother trend
  residual: periodic         # or noise: where what VMD or STL leaves over goes
  period: null               # readings in one swing of the periodic part; null: a year
  trials: 20                 # CEEMDAN's, as is the seed
  seed: 0
  window: 240                # most readings in one decomposition

trend:
  method: des  # double exponential smoothing; or last-slope
  alpha: null  # null: fitted
  gamma: null

training:  # shared by the stages periodic and rivals
  inputs: six     # or no-rain, no-water-level, no-drivers
  target: change  # or level, of the periodic part
  horizon: 3
  refit_every: 12
  refit_share: 0.1  # on a long record, refit when about this share of the examples is new
  history: 500
  validation_share: 0.25
  seeds: 5  # repeats of each learner, counting up from its seed

periodic:
  learner: elm    # or lssvm, svr, ridge, lstm, cnn-gru, or a class such as sklearn.svm:SVR
  optimiser: pso  # or random, none
  neurons: 12     # the ELM's, as are the next two
  ridge: 0.1      # 0: the paper's pseudo-inverse
  swarm:
    particles: 30
    iterations: 60
    inertia: 0.729
    cognitive: 1.494
    social: 1.494
  seed: 0

rivals:  # the learners other than the ELM
  swarm:  # for LSSVM, SVR and ridge, which have at most two numbers to find
    particles: 15
    iterations: 20
    inertia: 0.729
    cognitive: 1.494
    social: 1.494
  widths: [8, 32]  # CNN-GRU's and LSTM's, as are the next three
  epochs: 400
  patience: 60
  learning_rate: 0.01
  seed: 0

comparison:
  peers: []  # auto-ets and chronos-2, with the `peers` extra
  models: []  # your own, such as models.forest:my_model for my_model(task) in models/forest.py
  variants:  # the hybrid above with some settings changed, each tested against it
    - name: without the swarm
      colour: '#882255'
      changes: {periodic: {optimiser: none}}
    - name: without rain and water level
      colour: '#999933'
      changes: {training: {inputs: no-drivers}}

forecast_sensitivity:
  variants:  # other ways to denoise, as changes to the defaults of `decomposition`
    - name: no denoising
      changes: {wavelet_levels: 0}
    - name: 1 level shrunk
      changes: {wavelet: db4, wavelet_levels: 1, wavelet_threshold: universal}
    - name: 1 level dropped
      changes: {wavelet: db4, wavelet_levels: 1, wavelet_rule: zero}
    - name: 2 levels dropped
      changes: {wavelet: db4, wavelet_levels: 2, wavelet_rule: zero}
    - name: 3 levels dropped
      changes: {wavelet: db4, wavelet_levels: 3, wavelet_rule: zero}
    - name: VMD's residual dropped
      changes: {modes: 2, bandwidth_penalty: 500.0, residual: noise}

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
  resting: within-noise  # or slowest: the states that are level 0
  seed: 0

classification:
  changes: latest         # or first: which 18 of the window
  changes_from: previous  # or start: the reading that each is measured from
  grey_resolution: 0.5
  grey_minimum: 0.6
  test_share: 0.3
  epochs: 300   # the paper: 1500
  patience: 15  # the paper: 100
  dropout: 0.5
  resnet: {depth: 4, learning_rate: 0.01, batch_size: 32, optimizer: adam}
  mlp: {depth: 3, learning_rate: 0.01, batch_size: 32, optimizer: adam}
  lenet: {depth: 5, learning_rate: 0.001, batch_size: 32, optimizer: adam}
  classifiers: []  # beside the networks, such as sklearn.svm:SVC or your own models.FILE:NAME
  search:
    draws: 0  # 0: the networks above, which are the paper's winners; the paper drew 20
    folds: 5
    drop_early: true
  seed: 0
  seeds: 3  # repeats of each network, counting up from the seed

threshold_comparison:
  event_mm_per_day: 4.4  # a spell of movement that reaches this speed is an event
  methods: []  # your own, such as models.rules:my_method for my_method(record, train_until)

warning_sensitivity:
  noise_mm: [0.25, 0.5, 2.0]  # a simulated site is run at these too
  states: 4  # the paper's K

outlook:
  horizon: null  # intervals ahead; null: follows from the record
  as_of: null    # null: the last reading
  model: default   # or another forecasting model, built in or your own
  method: default  # the same, for the warning level

# Keyword arguments of your own functions, such as {forest: {my_model: {trees: 200}}}.
models: {}

export:  # beside each figure's PNG and each table's CSV
  pdf: false
  svg: false
  latex: false
