# Writes the CSV files in this folder. Run from the project root: Rscript tests/reference/data/export.R
sets <- list(
  airquality = datasets::airquality, boston = MASS::Boston, cars = datasets::cars,
  carseats = ISLR2::Carseats, faithful = datasets::faithful, iris = datasets::iris,
  kyphosis = rpart::kyphosis, mcycle = MASS::mcycle, quakes = datasets::quakes
)
sets$boston$black <- NULL  # a transformed measure of race, which no test needs
for (name in names(sets)) {
  write.csv(sets[[name]], file.path("tests", "reference", "data", paste0(name, ".csv")), row.names = FALSE)
}
