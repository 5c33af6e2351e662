source("tests/reference/common.R")
suppressMessages(library(gam))

# set, outcome, terms, family. A weighted case gives row i the weight 1 + i mod 3.
cases <- list(
  c("wage", "wage", "s(year, 4) + s(age, 5) + education", "gaussian"),
  c("wage", "wage", "s(year, 5) + lo(age, span = 0.5) + education", "gaussian"),
  c("wage", "wage", "ns(year, 4) + ns(age, 5) + education", "gaussian"),
  c("mcycle", "accel", "s(times, 8)", "gaussian"),
  c("cars", "dist", "s(speed, 3)", "gaussian"),
  c("cars", "dist", "lo(speed)", "gaussian"),
  c("boston", "medv", "s(lstat, 4) + s(rm, 4) + s(dis, 3) + chas", "gaussian"),
  c("boston", "medv", "lo(lstat) + s(rm, 4) + ptratio", "gaussian"),
  c("carseats", "Sales", "s(Price, 4) + s(Age, 3) + poly(Income, 2) + ShelveLoc + US", "gaussian"),
  c("carseats", "Sales", "s(Price, 4) + s(Age, 3) + ShelveLoc", "gaussian", "weighted"),
  c("carseats", "Sales", "lo(Price) + lo(Age, span = 0.7) + ShelveLoc", "gaussian"),
  c("iris", "Sepal.Length", "s(Petal.Length, 4) + s(Sepal.Width, 3) + Species", "gaussian"),
  c("faithful", "waiting", "s(eruptions, 5)", "gaussian"),
  c("kyphosis", "Kyphosis", "s(Age, 3) + s(Start, 3) + Number", "binomial"),
  c("kyphosis", "Kyphosis", "s(Age, 3) + Start", "binomial", "weighted"),
  c("carseats", "US", "s(Advertising, 2) + s(Population, 4) + Urban", "binomial"),
  c("quakes", "stations", "s(mag, 4) + s(depth, 4)", "poisson"),
  c("quakes", "stations", "lo(mag) + bs(depth, 5)", "poisson")
)
values <- lapply(cases, function(case) {
  table <- if (case[1] == "wage") course_data("wage") else other_data(case[1])
  table$w <- if (length(case) > 4) 1 + seq_len(nrow(table)) %% 3 else 1
  tight <- gam.control(epsilon = 1e-10, bf.epsilon = 1e-10, maxit = 100, bf.maxit = 200)
  model <- gam(as.formula(paste(case[2], "~", case[3])), case[4], table, weights = w, control = tight)
  link <- predict(model, se.fit = TRUE)
  terms <- predict(model, type = "terms", se.fit = TRUE)
  curved <- summary(model)$anova
  list(
    set = case[1], outcome = case[2], terms = case[3], family = case[4], weighted = length(case) > 4,
    deviance = deviance(model), df_resid = df.residual(model), aic = AIC(model),
    link = head(as.vector(link$fit)), link_se = head(as.vector(link$se.fit)),
    first_term = head(unname(terms$fit[, 1])), first_term_se = head(unname(terms$se.fit[, 1])),
    nonlinear = I(if (is.null(model$nl.df)) numeric() else as.vector(na.omit(curved[[2]])))
  )
})

reml <- function(formula, table, family = "gaussian") {
  I(unname(summary(mgcv::gam(formula, family, table, method = "REML"))$edf))
}
chosen <- list(
  wage = reml(wage ~ s(year, bs = "cr", k = 7) + s(age, bs = "cr", k = 20) + education, course_data("wage")),
  mcycle = reml(accel ~ s(times, bs = "cr", k = 40), other_data("mcycle")),
  kyphosis = reml(Kyphosis ~ s(Age, bs = "cr") + s(Start, bs = "cr"), other_data("kyphosis"), "binomial"),
  quakes = reml(stations ~ s(mag, bs = "cr", k = 22), other_data("quakes"), "poisson")
)
record("gam", list(cases = values, chosen = chosen), c("gam", "mgcv"))
