# Settings for every notebook in this folder: a page and a PDF handout.
number-sections: true
number-depth: 3
filters:
  - at: pre-ast
    path: ../assets/filters/teaching.lua
  - at: pre-ast
    path: ../assets/filters/downloads.lua
  - at: pre-ast
    path: ../assets/filters/paper.lua

format:
  html: default
  typst:
    subtitle: Curves and Trees
    papersize: a4
    margin: { x: 24mm, y: 24mm }
    fontsize: 10.5pt
    toc: true
    toc-depth: 1
    callout-icon: false
    include-before-body: ../assets/theme/handout.typ
