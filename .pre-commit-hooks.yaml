- id: lemmalint
  name: lemmalint
  description: Check the mathematics in documents.
  entry: lemmalint check --quiet --force-exclude
  language: python
  files: '(?i)\.(md|markdown|qmd|rmd|tex|ipynb)$'
  require_serial: true  # one run already uses all the cores
