# One stage for each section of the papers. A stage, its notebook, its section of params.yaml and
# its metrics file share a name, and it depends only on the code, settings and files that it uses.
# `data/fingerprints/core` stands for the code that all stages share.
stages:
  fingerprints:
    cmd: slopecast stage fingerprints
    always_changed: true
    outs: [data/fingerprints]

  record:
    foreach: ${sites}
    do:
      cmd: slopecast stage record ${key}
      deps: [notebooks/01_record.ipynb, data/fingerprints/core, "data/fingerprints/sites/${key}",
        src/slopecast/datasets/creep.py, src/slopecast/datasets/stand_ins.py,
        src/slopecast/reading.py, src/slopecast/records, src/slopecast/reporting/record.py]
      params: [export, "sites.${key}"]
      outs:
        - data/interim/${key}/record
        - reports/${key}/01_record.ipynb: &in_git {cache: false}
        - reports/${key}/figures/record: *in_git
        - reports/${key}/tables/record: *in_git
      metrics: ["reports/${key}/metrics/record.json": *in_git]

  decomposition:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage decomposition ${item}
      deps: [notebooks/02_decomposition.ipynb, data/fingerprints/core,
        "data/interim/${item}/record", src/slopecast/forecasting/paper/decomposition.py,
        src/slopecast/forecasting/paper/settings.py, src/slopecast/forecasting/paper/vmd.py,
        src/slopecast/reporting/decomposition.py, src/slopecast/reporting/diagrams.py]
      params: [export, decomposition]
      outs:
        - data/interim/${item}/decomposition
        - reports/${item}/02_decomposition.ipynb: *in_git
        - reports/${item}/figures/decomposition: *in_git
      metrics: ["reports/${item}/metrics/decomposition.json": *in_git]

  trend:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage trend ${item}
      deps: [notebooks/03_trend.ipynb, data/fingerprints/core, "data/interim/${item}/decomposition",
        "data/interim/${item}/record", src/slopecast/forecasting/paper/settings.py,
        src/slopecast/forecasting/paper/smoothing.py, src/slopecast/reporting/trend.py]
      params: [export, trend, "sites.${item}.validation_from"]
      outs:
        - data/interim/${item}/trend
        - reports/${item}/03_trend.ipynb: *in_git
        - reports/${item}/figures/trend: *in_git
        - reports/${item}/tables/trend: *in_git
      metrics: ["reports/${item}/metrics/trend.json": *in_git]

  periodic:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage periodic ${item}
      deps: [notebooks/04_periodic.ipynb, data/fingerprints/core, "data/interim/${item}/record",
        "data/interim/${item}/trend", src/slopecast/evaluation/scores.py, src/slopecast/forecasting,
        src/slopecast/motion/features.py, src/slopecast/motion/rain.py,
        src/slopecast/motion/track.py, src/slopecast/motion/windows.py,
        src/slopecast/reporting/periodic.py, src/slopecast/reporting/protocols.py,
        src/slopecast/reporting/trend.py]
      params: [export, periodic, training, "sites.${item}.validation_from",
        "sites.${item}.test_from"]
      outs:
        - data/interim/${item}/periodic
        - reports/${item}/04_periodic.ipynb: *in_git
        - reports/${item}/figures/periodic: *in_git
        - reports/${item}/tables/periodic: *in_git
      metrics: ["reports/${item}/metrics/periodic.json": *in_git]

  rivals:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage rivals ${item}
      deps: [notebooks/05_rivals.ipynb, data/fingerprints/core,
        "data/interim/${item}/decomposition", "data/interim/${item}/record",
        src/slopecast/evaluation/scores.py, src/slopecast/forecasting,
        src/slopecast/motion/features.py, src/slopecast/motion/rain.py,
        src/slopecast/motion/track.py, src/slopecast/motion/windows.py,
        src/slopecast/reporting/periodic.py, src/slopecast/reporting/protocols.py,
        src/slopecast/reporting/trend.py]
      params: [export, rivals, training, trend, "sites.${item}.validation_from",
        "sites.${item}.test_from"]
      outs:
        - data/interim/${item}/rivals
        - reports/${item}/05_rivals.ipynb: *in_git
        - reports/${item}/figures/rivals: *in_git
        - reports/${item}/tables/rivals: *in_git
      metrics: ["reports/${item}/metrics/rivals.json": *in_git]

  comparison:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage comparison ${item}
      deps: [notebooks/06_comparison.ipynb, data/fingerprints/core,
        data/fingerprints/models/comparison, "data/interim/${item}/periodic",
        "data/interim/${item}/record", "data/interim/${item}/rivals",
        src/slopecast/evaluation/scores.py, src/slopecast/forecasting,
        src/slopecast/motion/features.py, src/slopecast/motion/rain.py,
        src/slopecast/motion/track.py, src/slopecast/motion/windows.py,
        src/slopecast/pipeline/look_ahead.py, src/slopecast/pipeline/own_models.py,
        src/slopecast/reporting/comparison.py, src/slopecast/reporting/periodic.py,
        src/slopecast/reporting/protocols.py, src/slopecast/reporting/trend.py]
      params: [export, comparison]
      outs:
        - data/interim/${item}/comparison
        - reports/${item}/06_comparison.ipynb: *in_git
        - reports/${item}/figures/comparison: *in_git
        - reports/${item}/tables/comparison: *in_git
      metrics: ["reports/${item}/metrics/comparison.json": *in_git]
      plots:
        - reports/${item}/plots/comparison.csv:
            {cache: false, x: lead, y: default, y_label: Skill of the default model}

  forecast_sensitivity:
    foreach: ${forecasting_sites}
    do:
      cmd: slopecast stage forecast_sensitivity ${item}
      deps: [notebooks/13_forecast_sensitivity.ipynb, data/fingerprints/core,
        "data/interim/${item}/record", src/slopecast/evaluation/scores.py,
        src/slopecast/forecasting, src/slopecast/motion/features.py, src/slopecast/motion/rain.py,
        src/slopecast/motion/track.py, src/slopecast/motion/windows.py,
        src/slopecast/reporting/forecast_sensitivity.py]
      params: [export, forecast_sensitivity, decomposition, trend, training, periodic,
        "sites.${item}.validation_from", "sites.${item}.test_from"]
      outs:
        - data/interim/${item}/forecast_sensitivity
        - reports/${item}/13_forecast_sensitivity.ipynb: *in_git
        - reports/${item}/figures/forecast_sensitivity: *in_git
        - reports/${item}/tables/forecast_sensitivity: *in_git
      metrics: ["reports/${item}/metrics/forecast_sensitivity.json": *in_git]

  triggers:
    foreach: ${sites}
    do:
      cmd: slopecast stage triggers ${key}
      deps: [notebooks/07_triggers.ipynb, data/fingerprints/core, "data/interim/${key}/record",
        src/slopecast/forecasting/paper/settings.py, src/slopecast/forecasting/paper/triggers.py,
        src/slopecast/reporting/triggers.py]
      params: [export, triggers]
      outs:
        - data/interim/${key}/triggers
        - reports/${key}/07_triggers.ipynb: *in_git
        - reports/${key}/figures/triggers: *in_git
      metrics: ["reports/${key}/metrics/triggers.json": *in_git]

  clustering:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage clustering ${item}
      deps: [notebooks/08_clustering.ipynb, data/fingerprints/core, "data/interim/${item}/record",
        src/slopecast/reporting/clustering.py, src/slopecast/reporting/diagrams.py,
        src/slopecast/warning/paper/settings.py, src/slopecast/warning/paper/states.py,
        src/slopecast/warning/paper/windows.py]
      params: [export, clustering, "sites.${item}.train_until", "sites.${item}.window"]
      outs:
        - data/interim/${item}/clustering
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
      deps: [notebooks/09_classification.ipynb, data/fingerprints/core,
        "data/interim/${item}/clustering", "data/interim/${item}/record",
        src/slopecast/reporting/classification.py, src/slopecast/reporting/diagrams.py,
        src/slopecast/warning/paper]
      params: [export, classification]
      outs:
        - data/interim/${item}/classification
        - reports/${item}/09_classification.ipynb: *in_git
        - reports/${item}/figures/classification: *in_git
        - reports/${item}/tables/classification: *in_git
      metrics: ["reports/${item}/metrics/classification.json": *in_git]
      plots:
        - reports/${item}/plots/classification.csv:
            {cache: false, x: epoch, y: kmeans-resnet, y_label: Validation accuracy of ResNet}

  threshold_comparison:
    foreach: ${warning_sites}
    do:
      cmd: slopecast stage threshold_comparison ${item}
      deps: [notebooks/10_threshold_comparison.ipynb, data/fingerprints/core,
        data/fingerprints/models/threshold_comparison, "data/interim/${item}/classification",
        "data/interim/${item}/record", src/slopecast/evaluation, src/slopecast/motion,
        src/slopecast/pipeline/look_ahead.py, src/slopecast/pipeline/own_methods.py,
        src/slopecast/reporting/threshold_comparison, src/slopecast/warning]
      params: [export, threshold_comparison, "sites.${item}"]
      outs:
        - data/interim/${item}/threshold_comparison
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
      deps: [notebooks/14_warning_sensitivity.ipynb, data/fingerprints/core,
        "data/interim/${item}/classification", "data/interim/${item}/clustering",
        "data/interim/${item}/record", src/slopecast/datasets/creep.py,
        src/slopecast/datasets/stand_ins.py, src/slopecast/evaluation/events.py,
        src/slopecast/evaluation/truth.py, src/slopecast/reporting/threshold_comparison/events.py,
        src/slopecast/reporting/warning_sensitivity.py, src/slopecast/warning/paper]
      params: [export, warning_sensitivity, clustering, classification,
        threshold_comparison.event_mm_per_day, "sites.${item}"]
      outs:
        - data/interim/${item}/warning_sensitivity
        - reports/${item}/14_warning_sensitivity.ipynb: *in_git
        - reports/${item}/figures/warning_sensitivity: *in_git
        - reports/${item}/tables/warning_sensitivity: *in_git
      metrics: ["reports/${item}/metrics/warning_sensitivity.json": *in_git]

  outlook:
    foreach: ${sites}
    do:
      cmd: slopecast stage outlook ${key}
      deps: [notebooks/11_outlook.ipynb, data/fingerprints/core, data/fingerprints/models/outlook,
        "data/fingerprints/sites/${key}", "data/interim/${key}/record",
        src/slopecast/datasets/creep.py, src/slopecast/datasets/stand_ins.py,
        src/slopecast/evaluation/scores.py, src/slopecast/evaluation/truth.py,
        src/slopecast/forecasting, src/slopecast/motion, src/slopecast/pipeline/look_ahead.py,
        src/slopecast/pipeline/own_methods.py, src/slopecast/pipeline/own_models.py,
        src/slopecast/reading.py, src/slopecast/records, src/slopecast/reporting/outlook,
        src/slopecast/reporting/slope, src/slopecast/warning, src/slopecast/watch/action_plan.py,
        src/slopecast/watch/slope.py]
      params: [export, outlook, triggers, "sites.${key}"]
      outs:
        - data/interim/${key}/outlook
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
      deps: [notebooks/15_slope.ipynb, data/fingerprints/core, "data/fingerprints/sites/${key}",
        src/slopecast/datasets/creep.py, src/slopecast/datasets/stand_ins.py,
        src/slopecast/evaluation/scores.py, src/slopecast/evaluation/truth.py,
        src/slopecast/forecasting, src/slopecast/motion, src/slopecast/pipeline/watch.py,
        src/slopecast/reading.py, src/slopecast/records, src/slopecast/reporting/outlook/status.py,
        src/slopecast/reporting/slope, src/slopecast/warning, src/slopecast/watch/action_plan.py,
        src/slopecast/watch/slope.py]
      params: [export, outlook.as_of, triggers, "slopes.${key}"]
      outs:
        - data/interim/${key}/slope
        - reports/${key}/15_slope.ipynb: *in_git
        - reports/${key}/figures/slope: *in_git
        - reports/${key}/tables/slope: *in_git
        - reports/${key}/slope.json: *in_git
        - reports/${key}/slope.html: *in_git
      metrics: ["reports/${key}/metrics/slope.json": *in_git]

  estimator:
    cmd: slopecast stage estimator
    deps: [notebooks/16_estimator.ipynb, data/fingerprints/core, src/slopecast/datasets/simulator,
      src/slopecast/motion, src/slopecast/reporting/estimator.py]
    params: [export]
    outs:
      - data/interim/summary/estimator
      - reports/summary/16_estimator.ipynb: *in_git
      - reports/summary/figures/estimator: *in_git
      - reports/summary/tables/estimator: *in_git
    metrics: [reports/summary/metrics/estimator.json: *in_git]

  summary:
    cmd: slopecast stage summary
    deps: [notebooks/12_summary.ipynb, data/fingerprints/core, data/interim,
      src/slopecast/evaluation/scores.py, src/slopecast/evaluation/truth.py,
      src/slopecast/forecasting, src/slopecast/motion, src/slopecast/pipeline/overview.py,
      src/slopecast/reporting/outlook/status.py, src/slopecast/reporting/protocols.py,
      src/slopecast/reporting/summary.py, src/slopecast/reporting/threshold_comparison/events.py,
      src/slopecast/warning, src/slopecast/watch/action_plan.py, src/slopecast/watch/slope.py]
    params:
      - params.yaml:
    outs:
      - reports/README.md: *in_git
      - reports/summary/12_summary.ipynb: *in_git
      - reports/summary/tables/summary: *in_git
    metrics: [reports/summary/metrics/summary.json: *in_git]
