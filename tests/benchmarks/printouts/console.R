# Runs jobs until standard input ends. Each input line is a directory holding setup.R and job.R, then TRUE or FALSE for
# whether to echo the commands. What the console would show goes to out.txt there, and "ok" or the error is the reply.
suppressMessages(for (name in c("irr", "psych", "vcd", "DescTools", "caret", "pROC", "epiR", "yardstick")) {
  library(name, character.only = TRUE, warn.conflicts = FALSE)
})
options(width = 80, cli.num_colors = 1)

run <- function(folder, echo) {
  env <- new.env()
  source(file.path(folder, "setup.R"), env, chdir = TRUE)
  sink(file.path(folder, "out.txt"))
  on.exit(sink())
  for (line in readLines(file.path(folder, "job.R"))) {
    if (echo) cat("> ", line, "\n", sep = "")
    withCallingHandlers(
      {
        result <- withVisible(eval(str2lang(line), env))
        if (result$visible) print(result$value)
      },
      message = function(m) {
        cat(conditionMessage(m))
        invokeRestart("muffleMessage")
      },
      warning = function(w) {
        cat("Warning message:\n", conditionMessage(w), "\n", sep = "")
        invokeRestart("muffleWarning")
      }
    )
  }
  "ok"
}

input <- file("stdin", "r")
while (length(request <- readLines(input, 2)) == 2) {
  reply <- tryCatch(run(request[1], as.logical(request[2])), error = conditionMessage)
  cat(gsub("\n", " ", reply), "\n", sep = "")
  flush(stdout())
}
