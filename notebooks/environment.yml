# The Jupyter packages that the launcher and the Docker image install.
name: boltzlab
channels:
  - conda-forge
dependencies:
  - python=3.13
  - jupyterlab=4.6.4
  - nbconvert-core=7.17.2
  - nbclient=0.11.0
  - latex2mathml=3.77.0
