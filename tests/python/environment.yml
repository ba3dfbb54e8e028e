channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - pip:
      - redis==8.2.1
      - rq==3.1.0
