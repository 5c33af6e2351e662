source("tests/reference/common.R")
library(rpart)

olive <- "region ~ . - area"
wage <- "wage ~ . - logwage - region"
# A weighted case gives row i the weight 1 + i mod 3. `ordered` names an ordered factor.
# In a `suboptimal` case, rpart misses the best subtree.
cases <- list(
  list(set = "polls_2008", formula = "margin ~ day"),
  list(set = "polls_2008", formula = "margin ~ day", minsplit = 2),
  list(set = "olive", formula = olive),
  list(set = "olive", formula = "area ~ . - region"),
  list(set = "olive", formula = "area ~ . - region", split = "information"),
  list(set = "mnist_27_train", formula = "y ~ ."),
  list(set = "mnist_27_train", formula = "y ~ .", split = "information", cp = 0.005),
  list(set = "wage", formula = wage),
  list(set = "wage", formula = wage, cp = 0.002, weighted = TRUE),
  list(set = "wage", formula = wage, cp = 0.003, ordered = "education"),
  list(set = "wage", formula = "education ~ maritl + race + jobclass + wage", cp = 0.004, suboptimal = TRUE),
  list(set = "wage", formula = "education ~ maritl + race + jobclass + age", cp = 0, maxdepth = 3),
  list(set = "wage", formula = "jobclass ~ maritl + race + education + age", cp = 0.003, suboptimal = TRUE),
  list(set = "wage", formula = "jobclass ~ maritl + race + education + age", cp = 0, maxdepth = 3),
  list(set = "mcycle", formula = "accel ~ times"),
  list(set = "cars", formula = "dist ~ speed"),
  list(set = "faithful", formula = "waiting ~ eruptions", cp = 0.002),
  list(set = "boston", formula = "medv ~ ."),
  list(set = "boston", formula = "medv ~ .", cp = 0, maxdepth = 3, minbucket = 15),
  list(set = "quakes", formula = "depth ~ ."),
  list(set = "carseats", formula = "Sales ~ ."),
  list(set = "carseats", formula = "Sales ~ .", weighted = TRUE),
  list(set = "carseats", formula = "ShelveLoc ~ .", cp = 0.02),
  list(set = "carseats", formula = "US ~ .", split = "information", weighted = TRUE),
  list(set = "iris", formula = "Species ~ ."),
  list(set = "iris", formula = "Sepal.Length ~ ."),
  list(set = "kyphosis", formula = "Kyphosis ~ ."),
  list(set = "kyphosis", formula = "Kyphosis ~ .", weighted = TRUE)
)

values <- lapply(cases, function(case) {
  in_course <- file.exists(file.path("data", paste0(case$set, ".csv")))
  table <- if (in_course) course_data(case$set) else other_data(case$set)
  if (case$set == "mnist_27_train") table$y <- factor(table$y)
  for (name in case$ordered) table[[name]] <- as.ordered(table[[name]])
  weight <- if (is.null(case$weighted)) rep(1, nrow(table)) else 1 + seq_len(nrow(table)) %% 3
  formula <- as.formula(case$formula)
  settings <- case[intersect(names(case), c("cp", "minsplit", "minbucket", "maxdepth"))]
  settings <- modifyList(list(minsplit = 20, xval = 0, maxcompete = 0, maxsurrogate = 0), settings)
  model <- rpart(
    formula, table, weight,
    parms = list(split = c(case$split, "gini")[1]), control = do.call(rpart.control, settings)
  )
  columns <- attr(model$terms, "term.labels")
  numeric <- !sapply(table[rownames(model$splits)], is.factor)
  rows <- round(seq(1, nrow(table), length.out = 25))
  c(case, list(
    outcome = all.vars(formula)[1], columns = I(columns),
    split_columns = I(rownames(model$splits)), split_sizes = I(unname(model$splits[, "count"])),
    cuts = I(sort(unname(model$splits[numeric, "index"]))),
    leaf_sizes = sort(model$frame$n[model$frame$var == "<leaf>"]),
    cp_table = lapply(as.data.frame(model$cptable), unname),
    importance = as.list(model$variable.importance),
    rows = rows - 1, predictions = as.vector(predict(model, table[rows, ]))
  ))
})

# Where rpart and the mathematics part ways.
air <- other_data("airquality")
air <- air[!is.na(air$Ozone), ]
by_surrogate <- predict(rpart(Ozone ~ Temp + Wind, air, maxdepth = 1), data.frame(Temp = NA_real_, Wind = c(3, 15)))
polls <- course_data("polls_2008")
full <- rpart(margin ~ day, polls, cp = 0, minsplit = 2, xval = 0)
record("trees", list(
  cases = values, by_surrogate = unname(by_surrogate),
  full_polls = list(leaves = length(unique(full$where)), pruned = unname(predict(prune(full, 0.01))))
), "rpart")
