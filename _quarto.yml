project:
  type: website
  render:
    - index.qmd
    - notebooks/*.ipynb
    - slides/*.qmd
    - data/README.md
    - docs/*.qmd
  post-render: assets/scripts/finish_site.py

website:
  title: Curves and Trees
  description: Splines, local regression, additive models, trees and forests in Python
  favicon: assets/theme/icon.svg
  page-navigation: true
  sidebar:
    style: floating
    search: true
    contents:
      - text: About the course
        href: index.qmd
      - section: Chapters
        contents: # one line for each notebook
          - notebooks/nonlinear-models.ipynb
          - notebooks/trees-and-forests.ipynb
          - notebooks/your-own-data.ipynb
      - section: Reference
        contents:
          - data/README.md
          - docs/api.qmd
          - docs/from-r.qmd
          - docs/performance.qmd
          - docs/authoring.qmd

lang: en-GB
tbl-colwidths: false
html-math-method:
  method: katex
  url: https://cdn.jsdelivr.net/npm/katex@0.16.9/dist/ # finish_site.py swaps in a local copy

format:
  html:
    theme:
      light: [assets/theme/site.scss, assets/theme/light.scss]
      dark: [assets/theme/site.scss, assets/theme/dark.scss]
    respect-user-color-scheme: true
    grid:
      sidebar-width: 240px
      body-width: 890px
      margin-width: 240px
    toc: true
    code-copy: true
    code-summary: Show the code
    format-links: false
    include-after-body: assets/theme/page.html
