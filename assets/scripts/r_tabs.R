# Runs the files given as arguments in one session, and writes what FILE prints to FILE.out.
options(width = 80, useFancyQuotes = FALSE, warn = 1)
pdf(NULL)
local(for (file in commandArgs(trailingOnly = TRUE)) {
  output <- file(paste0(file, ".out"), "w", encoding = "UTF-8")
  sink(output)
  suppressPackageStartupMessages(source(file, print.eval = TRUE, encoding = "UTF-8"))
  sink()
  close(output)
})
