# Prints proc.txt: synthetic batches, each with the intervals and tests of pROC and of R itself.
suppressMessages(library(pROC))

line <- function(name, values) {
  writeLines(paste(name, length(values), paste(sprintf("%.15g", values), collapse = " ")))
}

wilson <- function(hits, level) {
  suppressWarnings(prop.test(sum(hits), length(hits), conf.level = level, correct = FALSE))$conf.int
}

print_model <- function(path, labels, scores, curve, level) {
  called <- scores >= 0.5
  line(paste0(path, "auroc"), curve$auc)
  line(paste0(path, "intervals.auroc_delong"), ci.auc(curve, level, method = "delong")[c(1, 3)])
  hits <- list(
    accuracy = called == labels, error_rate = called != labels, alert_rate = called,
    recall = called[labels], fnr = !called[labels], precision = labels[called],
    specificity = !called[!labels], fpr = called[!labels], npv = !labels[!called]
  )
  for (name in names(hits)) line(paste0(path, "intervals.", name), wilson(hits[[name]], level))
}

print_pair <- function(path, labels, scores, curves, level) {
  test <- roc.test(curves[[1]], curves[[2]], method = "delong", paired = TRUE, conf.level = level)
  line(paste0(path, "auroc_difference"), curves[[1]]$auc - curves[[2]]$auc)
  line(paste0(path, "interval"), test$conf.int)
  line(paste0(path, "z"), test$statistic)
  line(paste0(path, "p_value"), test$p.value)
  right <- (scores >= 0.5) == labels
  wins <- c(sum(right[, 1] & !right[, 2]), sum(right[, 2] & !right[, 1]))
  line(paste0(path, "mcnemar_p_value"), binom.test(wins)$p.value)
}

print_case <- function(name, rows, share, digits, level) {
  labels <- runif(rows) < share
  common <- rnorm(rows)
  scores <- sapply(c(2, 1.4, 0.5), function(gap) {
    round(plogis(gap * (labels - 0.5) + 0.7 * common + 0.7 * rnorm(rows)), digits)
  })
  curves <- lapply(1:3, function(m) roc(labels, scores[, m], direction = "<", quiet = TRUE))

  cat("\ncase ", name, "\n", sep = "")
  line("given.rows", rows)
  line("given.confidence", level)
  line("given.labels", as.numeric(labels))
  line("given.models", scores)
  for (m in 1:3) print_model(sprintf("models.%d.", m - 1), labels, scores[, m], curves[[m]], level)
  pairs <- combn(3, 2, simplify = FALSE)
  for (i in 1:3) {
    print_pair(sprintf("pairs.%d.", i - 1), labels, scores[, pairs[[i]]], curves[pairs[[i]]], level)
  }
}

cat("# Written by proc.R with pROC ", format(packageVersion("pROC")), ".\n", sep = "")
set.seed(11)
print_case("few_ties", 120, 0.4, 4, 0.95)
print_case("heavy_ties", 200, 0.2, 1, 0.9)
print_case("small", 24, 0.5, 2, 0.999)
