# Colab's versions of what the lessons import (its list of August 2026), and neither nbgrader nor
# this package. Colab has torch 2.11, and this is the nearest small build.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch-cpu=2.10
  - numpy=2.1.3
  - pip
  - pip:
      - beautifulsoup4
      - datasets==4.0.0
      - gymnasium==1.3.0
      - ipykernel==6.17.1
      - ipython==7.34.0
      - ipywidgets==7.7.1
      - matplotlib==3.10.0
      - pandas==2.2.3
      - scipy==1.16.3
      - seaborn==0.13.2
      - tqdm
      - transformers==5.15.0
      # To show the widgets in.
      - jupyterlab==4.2.7
      - jupyterlab-widgets==1.1.11
