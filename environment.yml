# conda env create -f environment.yml && conda activate slopecast && dvc repro
# The dependencies are listed once, in pyproject.toml.
name: slopecast
channels: [conda-forge]
dependencies:
  - python=3.12
  - git
  - pip
  - pip:
      - --editable .
