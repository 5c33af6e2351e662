// The look of the PDF handouts, and the functions that the filters call.

#let accent = rgb("#14568c")
#let muted = rgb("#55616e")
#let code-size = 7.5pt // fits a line of 100 characters
#let text-width = 168mm

#let article = article.with(title-size: 2.4em, subtitle-size: 1.1em, heading-color: accent)
#show heading: set text(fill: accent)
#show heading: set block(above: 1.7em, below: 0.9em)
#show raw: set text(size: 8.6pt)
#show link: set text(fill: accent)
#show figure.caption: it => block(inset: (x: 1em), text(size: 9.5pt, fill: muted, it))
#show figure: set block(spacing: 1.4em)
#show table: set text(size: 9pt, number-width: "tabular", hyphenate: false)
#show table: set par(justify: false)
#show table: it => block(breakable: it.children.len() > 150, it)
#set table(inset: (x: 5pt, y: 3.5pt))

#let typed(body) = text(font: "DejaVu Sans Mono", size: 8.6pt, body)

// A block that stays on one page, unless moving it would leave a large gap.
#let whole(body, ..options) = context {
  let is-long = measure(body, width: text-width).height > 100mm
  block(width: 100%, breakable: is-long, ..options, body)
}

// These two replace Quarto's: code is not justified, and a long callout may cross a page.
#let Skylighting(lines, ..options) = whole(
  inset: 6pt, radius: 2pt, spacing: 0.8em, fill: rgb("#f3f5f7"),
  {
    show raw: set text(size: code-size)
    par(justify: false, leading: 0.42em, lines.map(line => [#line]).join(linebreak()))
  },
)
#let callout(title: [], body: [], icon_color: accent, ..options) = whole(
  inset: 9pt, stroke: (left: 2pt + icon_color), fill: icon_color.lighten(95%),
)[
  #block(sticky: true, below: 0.8em, strong(title))
  #body
]

#let output(body) = {
  show raw: set text(size: code-size)
  show raw.where(block: true): set block(fill: none, inset: (x: 6pt), spacing: 0.8em, breakable: false)
  body
}

#let tab(name, body) = whole(stroke: (left: 1pt + luma(200)), inset: (left: 8pt, y: 2pt))[
  #block(sticky: true, below: 0.6em, text(size: 9.5pt, weight: "bold", fill: accent, name))
  #body
]

#let exercise-title(title, grade) = block(sticky: true, above: 1.5em, below: 0.8em)[
  #text(fill: accent, strong(title)) #h(1fr) #text(fill: muted, smallcaps(grade))
]
