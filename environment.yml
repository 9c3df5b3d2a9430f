# The same course for conda users. Run `conda env create --file environment.yml` in this folder.
name: bandits-to-language-models
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - beautifulsoup4>=4.13,<5
  - datasets>=4.0,<6
  - dateparser>=1.2,<2
  - filelock>=3.15,<5
  - gymnasium>=1.1,<2
  - ipykernel>=6.29,<8
  - ipython>=8.24,<10
  - ipywidgets>=7.7.1,<9
  - jinja2>=3.1,<4
  - jupyterlab>=4.2,<5
  - markdown-it-py>=3,<5
  - matplotlib-base>=3.10,<4
  - nbconvert>=7.16,<8
  - nbformat>=5.10,<6
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.2.18,<0.4
  - numpy>=2.1,<3
  - pandas>=2.2,<4
  - psutil>=6,<8
  - pydantic>=2.9,<3
  - pygments>=2.18,<3
  - rich>=13.7,<16
  - scipy>=1.14,<2
  - seaborn>=0.13.2,<0.14
  - sqlalchemy>=2.0,<3
  - pytorch>=2.10,<3
  - tqdm>=4.66,<5
  - transformers>=5.15,<6
  - typer>=0.16,<1
  - tzlocal>=5,<6
  - pip
  - pip:
      # This also brings py-landlock and pyseccomp, which conda-forge lacks.
      - --editable .
