# Settings for every deck in this folder. slides/NAME.qmd goes with notebooks/NAME.ipynb.
subtitle: Curves and Trees
search: false
notebook-view: false
notebook-links: false

format:
  revealjs:
    theme: [../assets/theme/slides.scss, ../assets/theme/light.scss]
    width: 1280
    height: 720
    margin: 0.08
    slide-number: c/t
    navigation-mode: linear
    auto-stretch: false
    code-line-numbers: false
