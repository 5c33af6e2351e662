source("tests/reference/common.R")
library(splines)

columns <- list(
  wage = c("age"), mcycle = "times", cars = "speed", boston = "lstat", faithful = "waiting", quakes = "depth"
)
values <- Map(function(name, column) {
  x <- (if (name == "wage") course_data(name) else other_data(name))[[column]]
  # Five points inside the data and one past each end.
  at <- min(x) + diff(range(x)) * c(-0.1, 0, 0.23, 0.5, 0.81, 1, 1.2)
  knots <- min(x) + diff(range(x)) * c(0.2, 0.45, 0.7)
  expand <- function(basis) unname(suppressWarnings(predict(basis, at))[, , drop = FALSE])
  list(
    column = column, at = at, knots = knots,
    poly = expand(poly(x, 4)), poly_14 = expand(poly(x, 14)),
    bs = expand(bs(x, df = 6)), bs_linear = expand(bs(x, df = 3, degree = 1)), bs_knots = expand(bs(x, knots = knots)),
    ns = expand(ns(x, df = 5)), ns_1 = expand(ns(x, df = 1)), ns_2 = expand(ns(x, df = 2)),
    ns_knots = expand(ns(x, knots = knots)), cut = as.vector(table(cut(x, 4)))
  )
}, names(columns), columns)
record("bases", list(sets = values), "splines")
