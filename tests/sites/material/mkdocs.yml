site_name: Course
site_url: !ENV SITE_URL
nav: [index.md, rankings.md, steps.md, glossary.md, stock.md]
theme:
  name: material
  custom_dir: overrides
  font: false
  features: [navigation.instant, navigation.footer, content.code.copy]
  palette:
    - scheme: default
      toggle: { icon: material/brightness-7, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/brightness-4, name: Switch to light mode }
markdown_extensions:
  - pymdownx.superfences:
      custom_fences:
        - name: redis
          class: language-redis
          format: !!python/name:pymdownx.superfences.fence_code_format
  - pymdownx.highlight:
      linenums: true
