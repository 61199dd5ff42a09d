# One stage for each section of the papers. A stage, its notebook, its section of params.yaml and
# its metrics file share a name, and it depends only on the code and settings that it uses.
stages:
  record:
    foreach: ${sites}
    do:
      cmd: slopecast stage record ${key}
      deps:
        - notebooks/01_record.ipynb
        - data/raw
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records
        - src/slopecast/reporting/record.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
      params:
        - sites.${key}
      outs:
        - data/interim/${key}/record.pkl
        - reports/${key}/01_record.ipynb: &in_git {cache: false}
        - reports/${key}/figures/record: *in_git
        - reports/${key}/tables/record: *in_git
      metrics:
        - reports/${key}/metrics/record.json: *in_git

  decomposition:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage decomposition ${item}
      deps:
        - notebooks/02_decomposition.ipynb
        - data/interim/${item}/record.pkl
        - src/slopecast/forecasting/paper/decomposition.py
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/past.py
        - src/slopecast/records/record.py
        - src/slopecast/records/site.py
        - src/slopecast/reporting/parts.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
      params:
        - decomposition
      outs:
        - data/interim/${item}/decomposition.pkl
        - reports/${item}/02_decomposition.ipynb: *in_git
        - reports/${item}/figures/decomposition: *in_git
      metrics:
        - reports/${item}/metrics/decomposition.json: *in_git

  trend:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage trend ${item}
      deps:
        - notebooks/03_trend.ipynb
        - data/interim/${item}/record.pkl
        - data/interim/${item}/decomposition.pkl
        - src/slopecast/forecasting/paper/smoothing.py
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/record.py
        - src/slopecast/records/site.py
        - src/slopecast/reporting/parts.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
      params:
        - trend
        - sites.${item}.validation_from
      outs:
        - data/interim/${item}/trend.pkl
        - reports/${item}/03_trend.ipynb: *in_git
        - reports/${item}/figures/trend: *in_git
        - reports/${item}/tables/trend: *in_git
      metrics:
        - reports/${item}/metrics/trend.json: *in_git

  periodic:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage periodic ${item}
      deps:
        - notebooks/04_periodic.ipynb
        - data/interim/${item}/record.pkl
        - data/interim/${item}/trend.pkl
        - src/slopecast/forecasting/backtest.py
        - src/slopecast/forecasting/baselines.py
        - src/slopecast/forecasting/intervals.py
        - src/slopecast/forecasting/models.py
        - src/slopecast/forecasting/paper/decomposition.py
        - src/slopecast/forecasting/paper/elm.py
        - src/slopecast/forecasting/paper/hybrid.py
        - src/slopecast/forecasting/paper/inputs.py
        - src/slopecast/forecasting/paper/learner.py
        - src/slopecast/forecasting/paper/published.py
        - src/slopecast/forecasting/paper/smoothing.py
        - src/slopecast/forecasting/paper/swarm.py
        - src/slopecast/forecasting/paper/trial.py
        - src/slopecast/forecasting/scenarios.py
        - src/slopecast/forecasting/scores.py
        - src/slopecast/forecasting/task.py
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/clocks.py
        - src/slopecast/records/columns.py
        - src/slopecast/records/dates.py
        - src/slopecast/records/drivers.py
        - src/slopecast/records/export.py
        - src/slopecast/records/gauge.py
        - src/slopecast/records/grid.py
        - src/slopecast/records/headers.py
        - src/slopecast/records/heading.py
        - src/slopecast/records/interval.py
        - src/slopecast/records/numbers.py
        - src/slopecast/records/past.py
        - src/slopecast/records/record.py
        - src/slopecast/records/repairs.py
        - src/slopecast/records/site.py
        - src/slopecast/records/table.py
        - src/slopecast/records/timeline.py
        - src/slopecast/records/times.py
        - src/slopecast/reporting/hybrid.py
        - src/slopecast/reporting/parts.py
        - src/slopecast/reporting/protocols.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
      params:
        - periodic
        - training
        - sites.${item}.validation_from
        - sites.${item}.test_from
      outs:
        - data/interim/${item}/periodic.pkl
        - reports/${item}/04_periodic.ipynb: *in_git
        - reports/${item}/figures/periodic: *in_git
        - reports/${item}/tables/periodic: *in_git
      metrics:
        - reports/${item}/metrics/periodic.json: *in_git

  rivals:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage rivals ${item}
      deps:
        - notebooks/05_rivals.ipynb
        - data/interim/${item}/record.pkl
        - data/interim/${item}/decomposition.pkl
        - src/slopecast/forecasting/backtest.py
        - src/slopecast/forecasting/baselines.py
        - src/slopecast/forecasting/intervals.py
        - src/slopecast/forecasting/models.py
        - src/slopecast/forecasting/paper/cnn_gru.py
        - src/slopecast/forecasting/paper/decomposition.py
        - src/slopecast/forecasting/paper/hybrid.py
        - src/slopecast/forecasting/paper/inputs.py
        - src/slopecast/forecasting/paper/learner.py
        - src/slopecast/forecasting/paper/lssvm.py
        - src/slopecast/forecasting/paper/published.py
        - src/slopecast/forecasting/paper/smoothing.py
        - src/slopecast/forecasting/paper/swarm.py
        - src/slopecast/forecasting/paper/trial.py
        - src/slopecast/forecasting/scenarios.py
        - src/slopecast/forecasting/scores.py
        - src/slopecast/forecasting/task.py
        - src/slopecast/neural.py
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/clocks.py
        - src/slopecast/records/columns.py
        - src/slopecast/records/dates.py
        - src/slopecast/records/drivers.py
        - src/slopecast/records/export.py
        - src/slopecast/records/gauge.py
        - src/slopecast/records/grid.py
        - src/slopecast/records/headers.py
        - src/slopecast/records/heading.py
        - src/slopecast/records/interval.py
        - src/slopecast/records/numbers.py
        - src/slopecast/records/past.py
        - src/slopecast/records/record.py
        - src/slopecast/records/repairs.py
        - src/slopecast/records/site.py
        - src/slopecast/records/table.py
        - src/slopecast/records/timeline.py
        - src/slopecast/records/times.py
        - src/slopecast/reporting/hybrid.py
        - src/slopecast/reporting/parts.py
        - src/slopecast/reporting/protocols.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
      params:
        - rivals
        - training
        - trend
        - sites.${item}.validation_from
        - sites.${item}.test_from
      outs:
        - data/interim/${item}/rivals.pkl
        - reports/${item}/05_rivals.ipynb: *in_git
        - reports/${item}/figures/rivals: *in_git
        - reports/${item}/tables/rivals: *in_git
      metrics:
        - reports/${item}/metrics/rivals.json: *in_git

  comparison:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage comparison ${item}
      deps:
        - notebooks/06_comparison.ipynb
        - data/interim/${item}/record.pkl
        - data/interim/${item}/periodic.pkl
        - data/interim/${item}/rivals.pkl
        - src/slopecast/forecasting/backtest.py
        - src/slopecast/forecasting/baselines.py
        - src/slopecast/forecasting/default
        - src/slopecast/forecasting/intervals.py
        - src/slopecast/forecasting/models.py
        - src/slopecast/forecasting/outlook.py
        - src/slopecast/forecasting/paper/decomposition.py
        - src/slopecast/forecasting/paper/hybrid.py
        - src/slopecast/forecasting/paper/inputs.py
        - src/slopecast/forecasting/paper/learner.py
        - src/slopecast/forecasting/paper/published.py
        - src/slopecast/forecasting/paper/smoothing.py
        - src/slopecast/forecasting/paper/trial.py
        - src/slopecast/forecasting/peers.py
        - src/slopecast/forecasting/scenarios.py
        - src/slopecast/forecasting/scores.py
        - src/slopecast/forecasting/task.py
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/clocks.py
        - src/slopecast/records/columns.py
        - src/slopecast/records/dates.py
        - src/slopecast/records/drivers.py
        - src/slopecast/records/export.py
        - src/slopecast/records/gauge.py
        - src/slopecast/records/grid.py
        - src/slopecast/records/headers.py
        - src/slopecast/records/heading.py
        - src/slopecast/records/interval.py
        - src/slopecast/records/numbers.py
        - src/slopecast/records/past.py
        - src/slopecast/records/record.py
        - src/slopecast/records/repairs.py
        - src/slopecast/records/site.py
        - src/slopecast/records/table.py
        - src/slopecast/records/timeline.py
        - src/slopecast/records/times.py
        - src/slopecast/reporting/forecasts.py
        - src/slopecast/reporting/hybrid.py
        - src/slopecast/reporting/parts.py
        - src/slopecast/reporting/protocols.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
      params:
        - comparison
      outs:
        - data/interim/${item}/comparison.pkl
        - reports/${item}/06_comparison.ipynb: *in_git
        - reports/${item}/figures/comparison: *in_git
        - reports/${item}/tables/comparison: *in_git
      metrics:
        - reports/${item}/metrics/comparison.json: *in_git
      plots:
        - reports/${item}/plots/comparison.csv:
            cache: false
            x: lead
            y: default
            y_label: Skill of the default model

  triggers:
    foreach: ${sites}
    do:
      cmd: slopecast stage triggers ${key}
      deps:
        - notebooks/07_triggers.ipynb
        - data/interim/${key}/record.pkl
        - src/slopecast/forecasting/paper/triggers.py
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/record.py
        - src/slopecast/records/site.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
        - src/slopecast/reporting/triggers.py
      params:
        - triggers
      outs:
        - data/interim/${key}/triggers.pkl
        - reports/${key}/07_triggers.ipynb: *in_git
        - reports/${key}/figures/triggers: *in_git
      metrics:
        - reports/${key}/metrics/triggers.json: *in_git

  clustering:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage clustering ${item}
      deps:
        - notebooks/08_clustering.ipynb
        - data/interim/${item}/record.pkl
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/past.py
        - src/slopecast/records/record.py
        - src/slopecast/records/site.py
        - src/slopecast/reporting/states.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
        - src/slopecast/warning/paper/states.py
        - src/slopecast/warning/paper/windows.py
        - src/slopecast/warning/velocity.py
      params:
        - clustering
        - sites.${item}.train_until
        - sites.${item}.window
      outs:
        - data/interim/${item}/clustering.pkl
        - reports/${item}/08_clustering.ipynb: *in_git
        - reports/${item}/figures/clustering: *in_git
        - reports/${item}/tables/clustering: *in_git
      metrics:
        - reports/${item}/metrics/clustering.json: *in_git
      plots:
        - reports/${item}/plots/clustering.csv:
            cache: false
            x: states
            y: forward
            y_label: Squared error

  classification:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage classification ${item}
      deps:
        - notebooks/09_classification.ipynb
        - data/interim/${item}/record.pkl
        - data/interim/${item}/clustering.pkl
        - src/slopecast/neural.py
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/past.py
        - src/slopecast/records/record.py
        - src/slopecast/records/site.py
        - src/slopecast/reporting/classes.py
        - src/slopecast/reporting/levels.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
        - src/slopecast/warning/default/chance.py
        - src/slopecast/warning/paper/classify.py
        - src/slopecast/warning/paper/inputs.py
        - src/slopecast/warning/paper/method.py
        - src/slopecast/warning/paper/networks.py
        - src/slopecast/warning/paper/scores.py
        - src/slopecast/warning/paper/search.py
        - src/slopecast/warning/paper/states.py
        - src/slopecast/warning/paper/training.py
        - src/slopecast/warning/paper/windows.py
        - src/slopecast/warning/truth.py
        - src/slopecast/warning/velocity.py
      params:
        - classification
      outs:
        - data/interim/${item}/classification.pkl
        - reports/${item}/09_classification.ipynb: *in_git
        - reports/${item}/figures/classification: *in_git
        - reports/${item}/tables/classification: *in_git
      metrics:
        - reports/${item}/metrics/classification.json: *in_git
      plots:
        - reports/${item}/plots/classification.csv:
            cache: false
            x: epoch
            y: kmeans-resnet
            y_label: Validation accuracy of ResNet

  threshold_comparison:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage threshold_comparison ${item}
      deps:
        - notebooks/10_threshold_comparison.ipynb
        - data/interim/${item}/record.pkl
        - data/interim/${item}/classification.pkl
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/past.py
        - src/slopecast/records/record.py
        - src/slopecast/records/site.py
        - src/slopecast/reporting/events.py
        - src/slopecast/reporting/failure.py
        - src/slopecast/reporting/levels.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
        - src/slopecast/warning/default
        - src/slopecast/warning/events.py
        - src/slopecast/warning/failure.py
        - src/slopecast/warning/methods.py
        - src/slopecast/warning/rival.py
        - src/slopecast/warning/rules.py
        - src/slopecast/warning/truth.py
        - src/slopecast/warning/velocity.py
        - src/slopecast/warning/warn.py
      params:
        - threshold_comparison
        - sites.${item}
      outs:
        - data/interim/${item}/threshold_comparison.pkl
        - reports/${item}/10_threshold_comparison.ipynb: *in_git
        - reports/${item}/figures/threshold_comparison: *in_git
        - reports/${item}/tables/threshold_comparison: *in_git
      metrics:
        - reports/${item}/metrics/threshold_comparison.json: *in_git
      plots:
        - reports/${item}/plots/threshold_comparison.csv:
            cache: false
            x: false_alarms_per_year
            y: median_delay_hours
            template: scatter

  outlook:
    foreach: ${sites}
    do:
      cmd: slopecast stage outlook ${key}
      deps:
        - notebooks/11_outlook.ipynb
        - data/raw
        - data/interim/${key}/record.pkl
        - src/slopecast/forecasting/backtest.py
        - src/slopecast/forecasting/baselines.py
        - src/slopecast/forecasting/default
        - src/slopecast/forecasting/intervals.py
        - src/slopecast/forecasting/models.py
        - src/slopecast/forecasting/outlook.py
        - src/slopecast/forecasting/scenarios.py
        - src/slopecast/forecasting/scores.py
        - src/slopecast/forecasting/task.py
        - src/slopecast/pipeline/stage.py
        - src/slopecast/records/clocks.py
        - src/slopecast/records/columns.py
        - src/slopecast/records/dates.py
        - src/slopecast/records/drivers.py
        - src/slopecast/records/export.py
        - src/slopecast/records/gauge.py
        - src/slopecast/records/grid.py
        - src/slopecast/records/headers.py
        - src/slopecast/records/heading.py
        - src/slopecast/records/interval.py
        - src/slopecast/records/numbers.py
        - src/slopecast/records/past.py
        - src/slopecast/records/record.py
        - src/slopecast/records/repairs.py
        - src/slopecast/records/site.py
        - src/slopecast/records/table.py
        - src/slopecast/records/timeline.py
        - src/slopecast/records/times.py
        - src/slopecast/reporting/forecasts.py
        - src/slopecast/reporting/levels.py
        - src/slopecast/reporting/page.html
        - src/slopecast/reporting/page.py
        - src/slopecast/reporting/status.py
        - src/slopecast/reporting/style.py
        - src/slopecast/reporting/tables.py
        - src/slopecast/reporting/text.py
        - src/slopecast/warning/default
        - src/slopecast/warning/failure.py
        - src/slopecast/warning/methods.py
        - src/slopecast/warning/status.py
        - src/slopecast/warning/truth.py
        - src/slopecast/warning/velocity.py
        - src/slopecast/warning/warn.py
      params:
        - outlook
        - sites.${key}
      outs:
        - data/interim/${key}/outlook.pkl
        - reports/${key}/11_outlook.ipynb: *in_git
        - reports/${key}/figures/outlook: *in_git
        - reports/${key}/tables/outlook: *in_git
        - reports/${key}/outlook.json: *in_git
        - reports/${key}/outlook.html: *in_git
      metrics:
        - reports/${key}/metrics/outlook.json: *in_git

  summary:
    cmd: slopecast stage summary
    deps:
      - notebooks/12_summary.ipynb
      - data/interim
      - src/slopecast/forecasting/backtest.py
      - src/slopecast/forecasting/baselines.py
      - src/slopecast/forecasting/intervals.py
      - src/slopecast/forecasting/models.py
      - src/slopecast/forecasting/paper/decomposition.py
      - src/slopecast/forecasting/paper/hybrid.py
      - src/slopecast/forecasting/paper/inputs.py
      - src/slopecast/forecasting/paper/learner.py
      - src/slopecast/forecasting/paper/published.py
      - src/slopecast/forecasting/paper/smoothing.py
      - src/slopecast/forecasting/scenarios.py
      - src/slopecast/forecasting/scores.py
      - src/slopecast/forecasting/task.py
      - src/slopecast/neural.py
      - src/slopecast/pipeline/overview.py
      - src/slopecast/pipeline/stage.py
      - src/slopecast/records/clocks.py
      - src/slopecast/records/columns.py
      - src/slopecast/records/dates.py
      - src/slopecast/records/drivers.py
      - src/slopecast/records/export.py
      - src/slopecast/records/gauge.py
      - src/slopecast/records/grid.py
      - src/slopecast/records/headers.py
      - src/slopecast/records/heading.py
      - src/slopecast/records/interval.py
      - src/slopecast/records/numbers.py
      - src/slopecast/records/past.py
      - src/slopecast/records/record.py
      - src/slopecast/records/repairs.py
      - src/slopecast/records/site.py
      - src/slopecast/records/table.py
      - src/slopecast/records/timeline.py
      - src/slopecast/records/times.py
      - src/slopecast/reporting/events.py
      - src/slopecast/reporting/protocols.py
      - src/slopecast/reporting/status.py
      - src/slopecast/reporting/style.py
      - src/slopecast/reporting/summary.py
      - src/slopecast/reporting/tables.py
      - src/slopecast/reporting/text.py
      - src/slopecast/warning/default/chance.py
      - src/slopecast/warning/default/cycle.py
      - src/slopecast/warning/default/doubts.py
      - src/slopecast/warning/default/evidence.py
      - src/slopecast/warning/default/fit.py
      - src/slopecast/warning/default/method.py
      - src/slopecast/warning/default/reasons.py
      - src/slopecast/warning/default/scales.py
      - src/slopecast/warning/default/wetness.py
      - src/slopecast/warning/failure.py
      - src/slopecast/warning/methods.py
      - src/slopecast/warning/paper/classify.py
      - src/slopecast/warning/paper/inputs.py
      - src/slopecast/warning/paper/networks.py
      - src/slopecast/warning/paper/scores.py
      - src/slopecast/warning/paper/search.py
      - src/slopecast/warning/paper/states.py
      - src/slopecast/warning/paper/training.py
      - src/slopecast/warning/paper/windows.py
      - src/slopecast/warning/status.py
      - src/slopecast/warning/truth.py
      - src/slopecast/warning/velocity.py
      - src/slopecast/warning/warn.py
    params:
      - params.yaml:
    outs:
      - reports/README.md: *in_git
      - reports/summary/12_summary.ipynb: *in_git
      - reports/summary/tables/summary: *in_git
    metrics:
      - reports/summary/metrics/summary.json: *in_git
