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
    margin: { x: 21mm, y: 24mm }
    fontsize: 11pt
    toc: true
    toc-depth: 1
    callout-icon: false
    include-in-header: ../assets/theme/handout.typ
