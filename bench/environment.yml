channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy=2.5.4
  - libblas=*=*openblas
  - pytorch-cpu=2.13.0
  - scikit-learn=1.9.1
  - threadpoolctl
  - safetensors
  - jupyter_client
