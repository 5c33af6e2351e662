source("tests/reference/common.R")
suppressMessages(library(randomForest))

cases <- list(
  list(set = "polls_2008", formula = "margin ~ day"),
  list(set = "mnist_27_train", formula = "y ~ ."),
  list(set = "mnist_27_train", formula = "y ~ .", nodesize = 31),
  list(set = "olive", formula = "region ~ . - area"),
  list(set = "mcycle", formula = "accel ~ times", nodesize = 20),
  list(set = "cars", formula = "dist ~ speed"),
  list(set = "boston", formula = "medv ~ ."),
  list(set = "carseats", formula = "Sales ~ ."),
  list(set = "carseats", formula = "US ~ ."),
  list(set = "iris", formula = "Species ~ ."),
  list(set = "iris", formula = "Sepal.Length ~ .", mtry = 4),
  list(set = "kyphosis", formula = "Kyphosis ~ .")
)

# The mean and standard deviation of each figure over 20 seeds, with 500 trees.
values <- lapply(cases, function(case) {
  in_course <- file.exists(file.path("data", paste0(case$set, ".csv")))
  table <- if (in_course) course_data(case$set) else other_data(case$set)
  if (case$set == "mnist_27_train") table$y <- factor(table$y)
  formula <- as.formula(case$formula)
  columns <- attr(terms(formula, data = table), "term.labels")
  outcome <- all.vars(formula)[1]
  settings <- case[intersect(names(case), c("nodesize", "mtry"))]
  runs <- lapply(1:20, function(seed) {
    set.seed(seed)
    do.call(randomForest, c(list(table[columns], table[[outcome]], importance = TRUE), settings))
  })
  spread <- function(figure) {
    found <- unname(do.call(rbind, lapply(runs, figure)))
    list(mean = I(colMeans(found)), sd = I(apply(found, 2, sd)))
  }
  c(case, list(
    outcome = outcome, columns = I(columns),
    oob_error = spread(function(run) if (is.null(run$mse)) run$err.rate[500, 1] else run$mse[500]),
    permutation = spread(function(run) importance(run, type = 1, scale = FALSE)[, 1]),
    impurity = spread(function(run) importance(run, type = 2)[, 1])
  ))
})
record("forests", list(cases = values), "randomForest")
