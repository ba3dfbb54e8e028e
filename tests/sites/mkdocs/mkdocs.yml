site_name: Course
site_url: !ENV SITE_URL
nav: [index.md, rankings.md, steps.md, glossary.md, stock.md]
theme:
  name: mkdocs
  custom_dir: overrides
  user_color_mode_toggle: true
  # It would come from a CDN.
  highlightjs: false
