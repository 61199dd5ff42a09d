# One stage for each section of the papers. A stage, its notebook, its section of params.yaml and
# its metrics file share a name, and it depends only on the code, settings and files that it uses.
# `data/fingerprints/code/STAGE` lists the code that its notebook imports, with checksums.
stages:
  fingerprints:
    cmd: slopecast stage fingerprints
    always_changed: true
    outs: [data/fingerprints]

  record:
    foreach: ${sites}
    do:
      cmd: slopecast stage record ${key}
      deps: [notebooks/01_record.ipynb, data/fingerprints/code/record,
        "data/fingerprints/sites/${key}"]
      params: [export, "sites.${key}"]
      outs:
        - data/interim/${key}/record
        - data/interim/${key}/record.stamp
        - reports/${key}/01_record.ipynb: &in_git {cache: false}
        - reports/${key}/figures/record: *in_git
        - reports/${key}/tables/record: *in_git
      metrics: ["reports/${key}/metrics/record.json": *in_git]

  decomposition:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage decomposition ${item}
      deps: [notebooks/02_decomposition.ipynb, data/fingerprints/code/decomposition,
        "data/interim/${item}/record"]
      params: [export, decomposition]
      outs:
        - data/interim/${item}/decomposition
        - data/interim/${item}/decomposition.stamp
        - reports/${item}/02_decomposition.ipynb: *in_git
        - reports/${item}/figures/decomposition: *in_git
      metrics: ["reports/${item}/metrics/decomposition.json": *in_git]

  trend:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage trend ${item}
      deps: [notebooks/03_trend.ipynb, data/fingerprints/code/trend, "data/interim/${item}/record",
        "data/interim/${item}/decomposition"]
      params: [export, trend, "sites.${item}.validation_from", "sites.${item}.test_from"]
      outs:
        - data/interim/${item}/trend
        - data/interim/${item}/trend.stamp
        - reports/${item}/03_trend.ipynb: *in_git
        - reports/${item}/figures/trend: *in_git
        - reports/${item}/tables/trend: *in_git
      metrics: ["reports/${item}/metrics/trend.json": *in_git]

  periodic:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage periodic ${item}
      deps: [notebooks/04_periodic.ipynb, data/fingerprints/code/periodic,
        "data/interim/${item}/record", "data/interim/${item}/decomposition"]
      params: [export, decomposition, trend, training, periodic, rivals,
        "sites.${item}.validation_from", "sites.${item}.test_from"]
      outs:
        - data/interim/${item}/periodic
        - data/interim/${item}/periodic.stamp
        - reports/${item}/04_periodic.ipynb: *in_git
        - reports/${item}/figures/periodic: *in_git
        - reports/${item}/tables/periodic: *in_git
      metrics: ["reports/${item}/metrics/periodic.json": *in_git]

  rivals:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage rivals ${item}
      deps: [notebooks/05_rivals.ipynb, data/fingerprints/code/rivals,
        "data/interim/${item}/record", "data/interim/${item}/decomposition"]
      params: [export, decomposition, trend, training, rivals, "sites.${item}.validation_from",
        "sites.${item}.test_from"]
      outs:
        - data/interim/${item}/rivals
        - data/interim/${item}/rivals.stamp
        - reports/${item}/05_rivals.ipynb: *in_git
        - reports/${item}/figures/rivals: *in_git
        - reports/${item}/tables/rivals: *in_git
      metrics: ["reports/${item}/metrics/rivals.json": *in_git]

  comparison:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage comparison ${item}
      deps: [notebooks/06_comparison.ipynb, data/fingerprints/code/comparison,
        "data/interim/${item}/decomposition", "data/interim/${item}/periodic",
        "data/interim/${item}/rivals"]
      params: [export, comparison, decomposition, trend, training, periodic, rivals]
      outs:
        - data/interim/${item}/comparison
        - data/interim/${item}/comparison.stamp
        - reports/${item}/06_comparison.ipynb: *in_git
        - reports/${item}/figures/comparison: *in_git
        - reports/${item}/tables/comparison: *in_git
        - reports/${item}/forecasts: *in_git
      metrics: ["reports/${item}/metrics/comparison.json": *in_git]
      plots:
        - reports/${item}/plots/comparison_validation.csv:
            {cache: false, template: bar_horizontal, x: rmse_mm, y: model,
             title: Forward RMSE on the validation span}
        - reports/${item}/plots/comparison.csv:
            {cache: false, template: bar_horizontal, x: rmse_mm, y: model,
             title: Forward RMSE on the test span}
        - reports/${item}/plots/comparison_paper.csv:
            {cache: false, template: bar_horizontal, x: rmse_mm, y: model,
             title: RMSE on the test span under the paper protocol}

  forecast_sensitivity:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage forecast_sensitivity ${item}
      deps: [notebooks/13_forecast_sensitivity.ipynb, data/fingerprints/code/forecast_sensitivity,
        "data/interim/${item}/record"]
      params: [export, forecast_sensitivity, training.seeds, "sites.${item}.validation_from",
        "sites.${item}.test_from"]
      outs:
        - data/interim/${item}/forecast_sensitivity
        - data/interim/${item}/forecast_sensitivity.stamp
        - reports/${item}/13_forecast_sensitivity.ipynb: *in_git
        - reports/${item}/figures/forecast_sensitivity: *in_git
        - reports/${item}/tables/forecast_sensitivity: *in_git
      metrics: ["reports/${item}/metrics/forecast_sensitivity.json": *in_git]

  triggers:
    foreach: ${sites}
    do:
      cmd: slopecast stage triggers ${key}
      deps: [notebooks/07_triggers.ipynb, data/fingerprints/code/triggers,
        "data/interim/${key}/record"]
      params: [export, triggers]
      outs:
        - data/interim/${key}/triggers
        - data/interim/${key}/triggers.stamp
        - reports/${key}/07_triggers.ipynb: *in_git
        - reports/${key}/figures/triggers: *in_git
      metrics: ["reports/${key}/metrics/triggers.json": *in_git]

  clustering:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage clustering ${item}
      deps: [notebooks/08_clustering.ipynb, data/fingerprints/code/clustering,
        "data/interim/${item}/record"]
      params: [export, clustering, "sites.${item}.train_until", "sites.${item}.window"]
      outs:
        - data/interim/${item}/clustering
        - data/interim/${item}/clustering.stamp
        - reports/${item}/08_clustering.ipynb: *in_git
        - reports/${item}/figures/clustering: *in_git
        - reports/${item}/tables/clustering: *in_git
      metrics: ["reports/${item}/metrics/clustering.json": *in_git]
      plots:
        - reports/${item}/plots/clustering.csv:
            {cache: false, x: states, y: forward, y_label: Squared error}

  classification:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage classification ${item}
      deps: [notebooks/09_classification.ipynb, data/fingerprints/code/classification,
        "data/interim/${item}/record", "data/interim/${item}/clustering"]
      params: [export, classification]
      outs:
        - data/interim/${item}/classification
        - data/interim/${item}/classification.stamp
        - reports/${item}/09_classification.ipynb: *in_git
        - reports/${item}/figures/classification: *in_git
        - reports/${item}/tables/classification: *in_git
      metrics: ["reports/${item}/metrics/classification.json": *in_git]
      plots:
        - reports/${item}/plots/classification.csv:
            {cache: false, template: bar_horizontal, x: accuracy, y: model}

  threshold_comparison:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage threshold_comparison ${item}
      deps: [notebooks/10_threshold_comparison.ipynb, data/fingerprints/code/threshold_comparison,
        "data/interim/${item}/record", "data/interim/${item}/classification"]
      params: [export, threshold_comparison, "sites.${item}"]
      outs:
        - data/interim/${item}/threshold_comparison
        - data/interim/${item}/threshold_comparison.stamp
        - reports/${item}/10_threshold_comparison.ipynb: *in_git
        - reports/${item}/figures/threshold_comparison: *in_git
        - reports/${item}/tables/threshold_comparison: *in_git
      metrics: ["reports/${item}/metrics/threshold_comparison.json": *in_git]
      plots:
        - reports/${item}/plots/threshold_comparison.csv:
            {cache: false, x: false_alarms, y: median_delay_hours, template: scatter}

  warning_sensitivity:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage warning_sensitivity ${item}
      deps: [notebooks/14_warning_sensitivity.ipynb, data/fingerprints/code/warning_sensitivity,
        "data/interim/${item}/record", "data/interim/${item}/clustering",
        "data/interim/${item}/classification"]
      params: [export, warning_sensitivity, clustering, classification,
        threshold_comparison.event_mm_per_day, "sites.${item}"]
      outs:
        - data/interim/${item}/warning_sensitivity
        - data/interim/${item}/warning_sensitivity.stamp
        - reports/${item}/14_warning_sensitivity.ipynb: *in_git
        - reports/${item}/figures/warning_sensitivity: *in_git
        - reports/${item}/tables/warning_sensitivity: *in_git
      metrics: ["reports/${item}/metrics/warning_sensitivity.json": *in_git]

  outlook:
    foreach: ${sites}
    do:
      cmd: slopecast stage outlook ${key}
      deps: [notebooks/11_outlook.ipynb, data/fingerprints/code/outlook,
        "data/fingerprints/sites/${key}", "data/interim/${key}/record"]
      params: [export, outlook, triggers, "sites.${key}"]
      outs:
        - data/interim/${key}/outlook
        - data/interim/${key}/outlook.stamp
        - reports/${key}/11_outlook.ipynb: *in_git
        - reports/${key}/figures/outlook: *in_git
        - reports/${key}/tables/outlook: *in_git
        - reports/${key}/outlook.json: *in_git
        - reports/${key}/outlook.html: *in_git
      metrics: ["reports/${key}/metrics/outlook.json": *in_git]

  slope:
    foreach: ${slopes}
    do:
      cmd: slopecast stage slope ${key}
      deps: [notebooks/15_slope.ipynb, data/fingerprints/code/slope,
        "data/fingerprints/sites/${key}"]
      params: [export, outlook.as_of, triggers, "slopes.${key}"]
      outs:
        - data/interim/${key}/slope
        - data/interim/${key}/slope.stamp
        - reports/${key}/15_slope.ipynb: *in_git
        - reports/${key}/figures/slope: *in_git
        - reports/${key}/tables/slope: *in_git
        - reports/${key}/slope.json: *in_git
        - reports/${key}/slope.html: *in_git
      metrics: ["reports/${key}/metrics/slope.json": *in_git]

  estimator:
    cmd: slopecast stage estimator
    deps: [notebooks/16_estimator.ipynb, data/fingerprints/code/estimator]
    params: [export]
    outs:
      - data/interim/summary/estimator
      - data/interim/summary/estimator.stamp
      - reports/summary/16_estimator.ipynb: *in_git
      - reports/summary/figures/estimator: *in_git
      - reports/summary/tables/estimator: *in_git
    metrics: [reports/summary/metrics/estimator.json: *in_git]

  summary:
    cmd: slopecast stage summary
    deps: [notebooks/12_summary.ipynb, data/fingerprints/code/summary, data/interim]
    params:
      - params.yaml:
    outs:
      - reports/README.md: *in_git
      - reports/summary/12_summary.ipynb: *in_git
      - reports/summary/tables/summary: *in_git
    metrics: [reports/summary/metrics/summary.json: *in_git]
