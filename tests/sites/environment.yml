channels: [conda-forge]
dependencies:
  - python=3.12
  - mdbook=0.5.2
  - mkdocs=1.6.1
  - mkdocs-material=9.7.6
