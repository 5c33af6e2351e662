# Times one peer for harness.py, which leaves the job and the data in the folder given.
folder <- commandArgs(trailingOnly = TRUE)[1]
job <- jsonlite::read_json(file.path(folder, "job.json"), simplifyVector = TRUE)
suppressPackageStartupMessages(library(job$package, character.only = TRUE))

scope <- new.env()
scope$d <- read.csv(file.path(folder, "data.csv"), check.names = FALSE)
for (name in job$factors) scope$d[[name]] <- factor(scope$d[[name]])
set.seed(1)
invisible(eval(parse(text = job$setup), scope))

call <- parse(text = job$run)
times <- c()
while (length(times) < job$runs && sum(times) < job$seconds) {
  start <- Sys.time()
  scope$fit <- eval(call, scope)
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
answer <- eval(parse(text = job$answer), scope)
writeBin(c(min(times), as.numeric(answer)), file.path(folder, "result"))
