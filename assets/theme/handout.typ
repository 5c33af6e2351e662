#let accent = rgb("#14568c")

// One tab of a tabset: its name, then its content beside a rule.
#let tab(name, body) = block(width: 100%, stroke: (left: 1pt + luma(190)), inset: (left: 9pt, y: 2pt))[
  #block(sticky: true, below: 0.6em, text(size: 9pt, weight: "bold", fill: accent, name))
  #body
]
