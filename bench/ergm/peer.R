# Writes faux.mesa.high into a directory, then fits and checks a model of it with ergm's defaults.
# Prints the seconds of each, and then the coefficients.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(ergm))
data(faux.mesa.high)
net <- faux.mesa.high
ties <- as.edgelist(net)
write.csv(data.frame(from = ties[, 1], to = ties[, 2]), file.path(arguments[1], "edges.csv"), row.names = FALSE)
nodes <- data.frame(id = seq_len(network.size(net)), Grade = net %v% "Grade", Sex = net %v% "Sex")
write.csv(nodes, file.path(arguments[1], "nodes.csv"), row.names = FALSE)

model <- as.formula(paste("net ~", arguments[2]))
fitting <- system.time(fit <- suppressMessages(ergm(model, control = control.ergm(seed = 1))))
checking <- system.time(gof(fit))
cat(fitting[["elapsed"]], checking[["elapsed"]], coef(fit), "\n")
