# Shared by the scripts in this folder. Each runs from the project root as
#   Rscript tests/reference/NAME.R OUT
# and writes OUT/NAME.json. The committed files come from OUT = tests/reference.
out_dir <- commandArgs(trailingOnly = TRUE)[1]

course_data <- function(name) read.csv(file.path("data", paste0(name, ".csv")), stringsAsFactors = TRUE)
other_data <- function(name) {
  read.csv(file.path("tests", "reference", "data", paste0(name, ".csv")), stringsAsFactors = TRUE)
}

record <- function(name, values, packages) {
  versions <- sapply(c("base", packages), function(p) as.character(packageVersion(p)), simplify = FALSE)
  jsonlite::write_json(
    c(list(versions = versions), values), file.path(out_dir, paste0(name, ".json")),
    digits = I(12), auto_unbox = TRUE, pretty = TRUE, na = "null"
  )
}
