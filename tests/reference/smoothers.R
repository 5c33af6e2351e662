source("tests/reference/common.R")

read_set <- function(name) if (name %in% c("wage", "polls_2008")) course_data(name) else other_data(name)
weights_for <- function(table) 1 + seq_len(nrow(table)) %% 3
pairs <- list(
  wage = c("age", "wage"), polls_2008 = c("day", "margin"), mcycle = c("times", "accel"), cars = c("speed", "dist"),
  boston = c("lstat", "medv"), faithful = c("eruptions", "waiting"), carseats = c("Price", "Sales"),
  quakes = c("depth", "stations"), iris = c("Sepal.Length", "Petal.Length")
)

loess_fits <- function(table, predictors, outcome, at) {
  w <- weights_for(table)
  formula <- reformulate(predictors, outcome)
  run <- function(...) {
    statistics <- if (nrow(table) > 1000) "approximate" else "exact"
    model <- loess(formula, table, surface = "direct", statistics = statistics, ...)
    predicted <- predict(model, at, se = TRUE)
    list(fit = unname(predicted$fit), se = unname(predicted$se.fit), df = model$trace.hat)
  }
  list(
    default = run(), linear = run(span = 0.4, degree = 1), constant = run(span = 0.5, degree = 0),
    wide = run(span = 2), robust = run(family = "symmetric"),
    weighted = list(fit = unname(predict(loess(formula, table, weights = w, surface = "direct"), at)))
  )
}

one_predictor <- Map(function(name, pair) {
  table <- read_set(name)
  x <- table[[pair[1]]]
  y <- table[[pair[2]]]
  at <- min(x) + diff(range(x)) * c(-0.05, 0, 0.23, 0.5, 0.81, 1)
  spline <- function(...) {
    tight <- list(low = -1.5, high = 2, tol = 1e-8, eps = 1e-10, maxit = 2000)
    model <- suppressWarnings(smooth.spline(x, y, all.knots = TRUE, control.spar = tight, ...))
    list(fit = predict(model, at)$y, df = model$df, lam = model$lambda, score = model$cv.crit)
  }
  list(
    columns = pair, at = at,
    spline = list(
      df = spline(df = 6), lam = spline(lambda = 1e-3), gcv = spline(), loocv = spline(cv = TRUE),
      weighted = spline(df = 6, w = weights_for(table)), weighted_gcv = spline(w = weights_for(table))
    ),
    loess = loess_fits(table, pair[1], pair[2], setNames(data.frame(at), pair[1]))
  )
}, names(pairs), pairs)

groups <- list(
  boston = c("lstat", "rm", "medv"), quakes = c("lat", "long", "depth"),
  carseats = c("Price", "Age", "Income", "Sales"), iris = c("Sepal.Length", "Sepal.Width", "Petal.Length")
)
several <- Map(function(name, columns) {
  table <- read_set(name)
  predictors <- head(columns, -1)
  list(columns = columns, loess = loess_fits(table, predictors, tail(columns, 1), table[1:6, predictors]))
}, names(groups), groups)

record("smoothers", list(one_predictor = one_predictor, several = several), "stats")
