# Run `conda env create --file environment.yml` in this folder.
name: lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - --requirement requirements.txt
