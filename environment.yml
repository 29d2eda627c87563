# conda env create -f environment.yml && conda activate monopoly
# The make targets then use this environment instead of .venv.
name: monopoly
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14 # numba has no wheels for Intel Macs on 3.14
  - make
  - pip
  - pip:
      - -r requirements.lock
      - -e .
