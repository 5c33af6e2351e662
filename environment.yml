# The versions are pinned, so that the notebooks' stored outputs reproduce.
name: curves-and-trees
channels:
  - conda-forge
dependencies:
  - python=3.13
  # helpers
  - joblib=1.6.0
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.5.4
  - pandas=3.0.6
  - patsy=1.0.3
  - scikit-learn=1.9.1
  - scipy=1.18.1
  - seaborn=0.13.2
  - statsmodels=0.15.0
  - tqdm=4.70.1
  # notebooks and site
  - ipykernel=7.4.0
  - ipython=9.17.1
  - jupyterlab=4.6.4
  - katex=0.16.9
  - nbclient=0.11.0
  - quarto=1.9.38
  # checks and benchmarks
  - actionlint=1.7.12
  - beautifulsoup4=4.15.0
  - mypy=1.20.0
  - nbval=0.11.0
  - pygam=0.12.0
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - ruff=0.16.9
  - pip
  - pip:
      - axe-playwright-python==0.1.8
      - playwright==1.66.1
      - -e .
