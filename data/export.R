# Writes the CSV files in this folder. Run from the project root: Rscript data/export.R
# Seventeen digits bring a double back unchanged. Trees need that: a cut compares exact values.
write_exactly <- function(table, name) {
  shortest <- function(x) {
    short <- sprintf("%.15g", x)
    ifelse(as.numeric(short) == x, short, sprintf("%.17g", x))
  }
  doubles <- vapply(table, is.double, TRUE)
  table[doubles] <- lapply(table[doubles], shortest)
  write.csv(table, file.path("data", paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
}

write_exactly(dslabs::olive, "olive")
write_exactly(as.data.frame(dslabs::polls_2008), "polls_2008")
for (part in c("train", "test", "true_p")) {
  write_exactly(as.data.frame(dslabs::mnist_27[[part]]), paste0("mnist_27_", part))
}

# Wage is a file in the ISLP wheel. It has the values of R's ISLR2::Wage, under a freer licence.
folder <- tempfile()
system2("python", c("-m", "pip", "download", "--no-deps", "--dest", shQuote(folder), "ISLP==0.6.0"))
wage <- unzip(dir(folder, full.names = TRUE), "ISLP/data/Wage.csv", exdir = folder)
stopifnot(file.copy(wage, file.path("data", "wage.csv"), overwrite = TRUE))
