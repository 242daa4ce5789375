# Usage: Rscript proc.R bootstrap|paired FILE ROWS
# FILE holds three columns of doubles: labels, scores and a rival's scores.
# Prints the seconds that pROC took, leaving out R's start and the reading, and then its answer.
suppressMessages(library(pROC))

arguments <- commandArgs(trailingOnly = TRUE)
rows <- as.integer(arguments[3])
columns <- matrix(readBin(arguments[2], "double", 3 * rows), rows)

curve_of <- function(column) {
  roc(columns[, 1], columns[, column], levels = c(0, 1), direction = "<", quiet = TRUE)
}

jobs <- list(
  bootstrap = function() {
    ci.auc(curve_of(2), method = "bootstrap", boot.n = 1000, progress = "none")[c(1, 3)]
  },
  paired = function() roc.test(curve_of(2), curve_of(3), method = "delong")$statistic
)

seconds <- system.time(answer <- jobs[[arguments[1]]]())[["elapsed"]]
cat(sprintf("%.17g", c(seconds, answer)))
